package io.millrace.columnar.expr;

import static io.millrace.columnar.expr.Exprs.call;
import static io.millrace.columnar.expr.Exprs.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpressionsTest {
    private static final Expr NUMBER = column(0, DataType.INT);
    private static final Expr DAY = column(1, DataType.DATE);
    private static final Expr PRICE = column(2, DataType.decimal(15, 2));

    @Test
    void comparisonsLeaveTheColumnBareWhereThatIsExact() {
        assertThat(call("=", column(0, DataType.TINYINT), 5)).hasToString("a = 5");
        assertThat(call("<", DAY, "2020-01-01")).hasToString("b < DATE '2020-01-01'");
        assertThat(call(">", PRICE, 1)).hasToString("c > 1.00");
        assertThat(call("in", NUMBER, "1", null)).hasToString("a IN (1, NULL)");
        assertThat(call("=", DAY, Expressions.cast(call("concat", "2020-01-01"), DataType.TIMESTAMP)))
                .hasToString("b = DATE '2020-01-01'");
        assertThat(call("=", column(0, DataType.TINYINT), 500)).hasToString("CAST(a AS INT) = 500");
        assertThat(call("<", DAY, call("to_timestamp", "2020-01-01 10:00")))
                .hasToString("CAST(b AS TIMESTAMP) < TIMESTAMP '2020-01-01 10:00:00'");
    }

    @Test
    void foldsConstantsUnlessTheyFail() {
        assertThat(call("+", 1, 2)).isEqualTo(new Expr.Literal(3L, DataType.INT));
        assertThat(call("/", 1, 0)).hasToString("1.0 / 0.0");
        assertThat(call("if", call("=", 1, 1), 5, call("/", 1, 0))).isEqualTo(new Expr.Literal(5.0, DataType.DOUBLE));
    }

    @Test
    void onlyAnIntegerWrittenAsDigitsIsNarrowedBesideADecimal() {
        Expr two = new Expr.Literal(2L, DataType.INT);
        assertThat(call("/", PRICE, two).type()).hasToString("decimal(19,6)");
        assertThat(call("/", PRICE, call("negate", two)).type()).hasToString("decimal(19,6)");
        assertThat(call("/", PRICE, call("+", 1, 1)).type()).hasToString("decimal(26,13)");
        assertThat(call("*", PRICE, Expressions.cast(two, DataType.BIGINT)).type())
                .hasToString("decimal(36,2)");
        assertThat(call(">", PRICE, call("+", 1, 1))).hasToString("c > 2.00");
    }

    @Test
    void readsAsSql() {
        Expr either = call("or", call("is_null", NUMBER), call("like", column(1, DataType.STRING), "it's%"));
        assertThat(call("and", either, call("not", call(">", call("*", call("+", NUMBER, 1), 2), 3))))
                .hasToString("(a IS NULL OR b LIKE 'it''s%') AND NOT (a + 1) * 2 > 3");
        assertThat(call("nullif", NUMBER, 0)).hasToString("CASE WHEN a = 0 THEN NULL ELSE a END");
    }

    @Test
    void joinKeysAreNeverRounded() {
        assertThat(Expressions.commonType(List.of(DataType.INT, DataType.BIGINT)))
                .contains(DataType.BIGINT);
        assertThat(Expressions.commonType(List.of(DataType.decimal(10, 2), DataType.decimal(7, 4))))
                .contains(DataType.decimal(12, 4));
        assertThat(Expressions.commonType(List.of(DataType.decimal(38, 0), DataType.decimal(5, 2))))
                .contains(DataType.decimal(38, 2));
        assertThat(Expressions.commonType(List.of(DataType.INT, DataType.DATE))).isEmpty();
    }

    @Test
    void mistakesNameTheExpressionAndItsTypes() {
        assertThatThrownBy(() -> call("=", NUMBER, DAY))
                .hasMessageStartingWith("TYPE_MISMATCH: a = b cannot take (int, date).");
        assertThatThrownBy(() -> call("upper")).hasMessageContaining("Give it 1 argument.");
        assertThatThrownBy(() -> call("round", PRICE, NUMBER)).hasMessageContaining("as a constant");
        assertThatThrownBy(() -> Expressions.cast(DAY, DataType.INT))
                .hasMessageStartingWith("TYPE_MISMATCH: CAST(b AS INT)");
        assertThatThrownBy(() -> call("uper", NUMBER))
                .hasMessageStartingWith("UNKNOWN_FUNCTION")
                .hasMessageContaining("uper");
        assertThatThrownBy(() -> new RowFilter(NUMBER)).hasMessageStartingWith("TYPE_MISMATCH");
    }

    @Test
    void theManualListsEveryFunction() throws IOException {
        String manual = Files.readString(Path.of("../docs/expressions.md"));
        assertThat(Expressions.functionNames())
                .allSatisfy(name -> assertThat(manual).containsPattern("`" + name + "[(`]"));
    }
}
