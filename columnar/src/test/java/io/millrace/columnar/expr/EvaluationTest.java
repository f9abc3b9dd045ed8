package io.millrace.columnar.expr;

import static io.millrace.columnar.expr.Exprs.batch;
import static io.millrace.columnar.expr.Exprs.boxed;
import static io.millrace.columnar.expr.Exprs.call;
import static io.millrace.columnar.expr.Exprs.column;
import static io.millrace.columnar.expr.Exprs.evaluate;
import static io.millrace.columnar.expr.Exprs.result;
import static io.millrace.columnar.expr.Exprs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EvaluationTest {
    private static final Expr NUMBER = column(0, DataType.BIGINT);
    private static final Expr TEXT = column(0, DataType.STRING);

    @Test
    void decidedRowsDoNotReachLaterOperands() {
        Column numbers = values(DataType.BIGINT, 0, 5, null, 20);
        Expr tenth = call("div", 10, NUMBER);
        Expr guarded = call("and", call("<>", NUMBER, 0), call(">", tenth, 1));
        assertThat(evaluate(guarded, numbers)).containsExactly(false, true, null, false);
        assertThat(new RowFilter(guarded).select(batch(numbers))).containsExactly(1);
        assertThat(evaluate(call("or", call("=", NUMBER, 0), call(">", tenth, 1)), numbers))
                .containsExactly(true, true, null, false);
        assertThat(evaluate(call("case", call("=", NUMBER, 0), -1, call("<", NUMBER, 9), tenth), numbers))
                .containsExactly(-1L, 2L, null, null);
        assertThat(evaluate(call("coalesce", NUMBER, tenth, 7), numbers)).containsExactly(0L, 5L, 7L, 20L);
        assertThat(evaluate(call("+", call("nullif", NUMBER, 0), tenth), numbers))
                .containsExactly(null, 7L, null, 20L);
    }

    @Test
    void failuresNameTheExpressionAndTheValue() {
        assertThatThrownBy(() -> evaluate(call("+", NUMBER, 1), values(DataType.BIGINT, 1, Long.MAX_VALUE)))
                .hasMessageStartingWith("ARITHMETIC_OVERFLOW: a + 1 overflows bigint for 9223372036854775807 and 1.");
        assertThatThrownBy(() -> evaluate(call("%", 7, NUMBER), values(DataType.BIGINT, 0)))
                .hasMessageStartingWith("DIVIDE_BY_ZERO: 7 % a divides by zero for 7 and 0.");
        assertThatThrownBy(() -> evaluate(Expressions.cast(TEXT, DataType.INT), values(DataType.STRING, "1", "x")))
                .hasMessageStartingWith("INVALID_CAST: CAST(a AS INT) finds no valid int for 'x'.");
        assertThatThrownBy(() -> evaluate(call("repeat", TEXT, Integer.MAX_VALUE), values(DataType.STRING, "ab")))
                .hasMessageStartingWith("OUT_OF_MEMORY");
        assertThatThrownBy(
                        () -> evaluate(call("rlike", TEXT, "(a|b)*c"), values(DataType.STRING, "ab".repeat(500_000))))
                .hasMessageContaining("recurses too deeply");
    }

    @Test
    void valuesUnderNullsRaiseNothing() {
        Column garbage =
                new LongColumn(3, new long[] {Long.MIN_VALUE, 0, Long.MAX_VALUE}, new boolean[] {true, true, true});
        Expr day = column(0, DataType.DATE);
        List<Expr> expressions = new ArrayList<>(
                List.of(call("year", day), call("date_add", day, 1), Expressions.cast(day, DataType.STRING)));
        for (DataType type : List.of(
                DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.decimal(9, 2), DataType.decimal(38, 9))) {
            Expr number = column(0, type);
            Stream.of("+", "-", "*", "/", "%", "pmod")
                    .forEach(operator -> expressions.add(call(operator, number, number)));
            Stream.of("negate", "abs", "round", "floor").forEach(function -> expressions.add(call(function, number)));
            Stream.of(DataType.TINYINT, DataType.decimal(3, 1), DataType.TIMESTAMP)
                    .forEach(to -> expressions.add(Expressions.cast(number, to)));
        }
        assertThat(expressions)
                .allSatisfy(each -> assertThat(evaluate(each, garbage)).containsOnlyNulls());
        assertThat(new RowFilter(call("not", column(0, DataType.BOOLEAN))).select(batch(garbage)))
                .isEmpty();
    }

    @Test
    void sharesColumnsAndCommonSubexpressions() {
        Batch input = batch(values(DataType.BIGINT, 1, 2));
        Batch output = new Projection(List.of(NUMBER, call("*", NUMBER, 2), call("*", NUMBER, 2), call("*", NUMBER, 3)))
                .apply(input);
        assertThat(output.column(0)).isSameAs(input.column(0));
        assertThat(output.column(1)).isSameAs(output.column(2));
        assertThat(boxed(DataType.BIGINT, output.column(3))).containsExactly(3L, 6L);
        assertThat(new RowFilter(call(">", NUMBER, 0)).apply(input)).isSameAs(input);
        assertThat(new RowFilter(call(">", NUMBER, 2)).apply(input).size()).isZero();
    }

    @Test
    void aDictionaryIsEvaluatedOnce() {
        BytesColumn entries = (BytesColumn) values(DataType.STRING, "x", "skip");
        Expr expression = call("upper", call("nullif", call("coalesce", TEXT, "none"), "skip"));
        Projection projection = new Projection(List.of(expression));
        Batch input = batch(new DictionaryColumn(3, new int[] {0, 1, 0}, entries, new boolean[] {false, false, true}));
        DictionaryColumn first = (DictionaryColumn) projection.apply(input).column(0);
        DictionaryColumn second = (DictionaryColumn) projection.apply(input).column(0);
        assertThat(boxed(DataType.STRING, first)).containsExactly("X", null, "NONE");
        assertThat(second.dictionary()).isSameAs(first.dictionary());

        Batch other = batch(new DictionaryColumn(1, new int[1], (BytesColumn) values(DataType.STRING, "y"), null));
        assertThat(boxed(DataType.STRING, projection.apply(other).column(0))).containsExactly("Y");
    }

    @Test
    void onlyDictionaryEntriesInUseFail() {
        BytesColumn entries = (BytesColumn) values(DataType.STRING, "1", "bad");
        Expr number = Expressions.cast(TEXT, DataType.INT);
        assertThat(evaluate(number, new DictionaryColumn(2, new int[] {0, 1}, entries, new boolean[] {false, true})))
                .containsExactly(1L, null);
        assertThatThrownBy(() -> evaluate(number, new DictionaryColumn(2, new int[] {0, 1}, entries, null)))
                .hasMessageContaining("'bad'");
    }

    @Test
    void nestedValuesAreChosenAndSpelled() {
        DataType list = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.INT)));
        Column lists = new NestedColumn(
                3, new int[] {0, 2, 2, 2}, List.of(values(DataType.INT, 1, null)), new boolean[] {false, false, true});
        Expr chosen = call("if", call("is_null", column(0, list)), null, column(0, list));
        assertThat(evaluate(Expressions.cast(chosen, DataType.STRING), lists)).containsExactly("[1, null]", "[]", null);
    }

    @Property(tries = 300, seed = "1")
    void likeAgreesWithRegularExpressions(@ForAll Random random) {
        String pattern = word(random, "abé%_", 6);
        String[] texts =
                Stream.generate(() -> word(random, "abé", 24)).limit(50).toArray(String[]::new);
        Pattern oracle = Pattern.compile(pattern.replace("%", ".*").replace('_', '.'));
        assertThat(evaluate(call("like", TEXT, pattern), values(DataType.STRING, (Object[]) texts)))
                .isEqualTo(Stream.of(texts)
                        .map(text -> oracle.matcher(text).matches())
                        .toList());
    }

    @Test
    void emptyBatchesGiveEmptyColumns() {
        Expr expression = call("case", call("in", TEXT, "a"), call("coalesce", TEXT, "b"), call("concat", TEXT, "c"));
        assertThat(result(expression, values(DataType.STRING)).size()).isZero();
    }

    private static String word(Random random, String alphabet, int longest) {
        return random.ints(random.nextInt(longest + 1), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
