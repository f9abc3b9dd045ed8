package io.millrace.columnar.expr;

import static io.millrace.columnar.expr.Exprs.call;
import static io.millrace.columnar.expr.Exprs.column;
import static io.millrace.columnar.expr.Exprs.evaluate;
import static io.millrace.columnar.expr.Exprs.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NestedValuesTest {
    private static final DataType TAGS =
            DataType.nested(DataType.Kind.LIST, List.of(new Field("element", DataType.STRING)));
    private static final DataType PERSON =
            DataType.nested(DataType.Kind.STRUCT, List.of(new Field("Age", DataType.INT), new Field("ta\"gs", TAGS)));
    private static final Expr FIRST = column(0, PERSON);
    private static final Column PEOPLE =
            values(PERSON, asList(1L, asList("x", null)), null, asList(null, List.of()), asList(4L, null));

    @Test
    void aFieldIsNullWhereItsStructIs() {
        assertThat(evaluate(call("get_field", FIRST, "age"), PEOPLE)).containsExactly(1L, null, null, 4L);
        assertThat(evaluate(call("get_field", FIRST, "ta\"gs"), PEOPLE))
                .containsExactly(asList("x", null), null, List.of(), null);
        Column padded = PEOPLE.withNulls(new boolean[] {true, true, false, false});
        assertThat(evaluate(call("get_field", FIRST, "age"), padded)).containsExactly(null, null, null, 4L);
        assertThat(evaluate(call("get_field", FIRST, "age"), Columns.allNull(PERSON, 2)))
                .containsExactly(null, null);
    }

    @Test
    void aWrongFieldIsNamed() {
        assertThatThrownBy(() -> call("get_field", FIRST, "name"))
                .hasMessageContainingAll("UNKNOWN_COLUMN", "\"name\"", "Age");
        assertThatThrownBy(() -> call("get_field", column(0, TAGS), "element"))
                .hasMessageStartingWith("TYPE_MISMATCH: a.element");
        Expr twins = column(
                0,
                DataType.nested(DataType.Kind.STRUCT, List.of(new Field("id", TAGS), new Field("ID", DataType.INT))));
        assertThat(call("get_field", twins, "ID").type()).isEqualTo(DataType.INT);
        assertThatThrownBy(() -> call("get_field", twins, "Id")).hasMessageStartingWith("AMBIGUOUS_COLUMN");
    }

    @Test
    void coalesceChoosesWholeStructs() {
        Column others = values(PERSON, null, asList(2L, List.of("y")), asList(3L, null), null);
        assertThat(evaluate(call("to_json", call("coalesce", FIRST, column(1, PERSON))), PEOPLE, others))
                .containsExactly(
                        "{\"Age\":1,\"ta\\\"gs\":[\"x\",null]}",
                        "{\"Age\":2,\"ta\\\"gs\":[\"y\"]}",
                        "{\"ta\\\"gs\":[]}",
                        "{\"Age\":4}");
    }

    @Test
    void flatValuesAreSpelledAsJson() {
        assertThat(json(DataType.DOUBLE, 1.5, Double.NaN, Double.NEGATIVE_INFINITY, 1e20, null))
                .containsExactly("1.5", "\"NaN\"", "\"-Infinity\"", "1.0E20", null);
        assertThat(json(DataType.decimal(9, 2), new BigDecimal("-0.5"))).containsExactly("-0.50");
        assertThat(json(DataType.BINARY, new byte[] {-1, 0}, new byte[0])).containsExactly("\"/wA=\"", "\"\"");
        assertThat(json(DataType.DATE, LocalDate.of(2024, 3, 1))).containsExactly("\"2024-03-01\"");
        LocalDateTime time = LocalDateTime.of(1969, 12, 31, 23, 59);
        assertThat(json(DataType.TIMESTAMP, time, time.withNano(1000)))
                .containsExactly("\"1969-12-31T23:59:00.000Z\"", "\"1969-12-31T23:59:00.000001Z\"");
        assertThat(json(DataType.TIMESTAMP_NTZ, time.withNano(120_000_000)))
                .containsExactly("\"1969-12-31T23:59:00.120\"");
    }

    @Test
    void mapKeysBecomeNames() {
        assertThat(json(map(DataType.INT), Collections.singletonMap(1, null), Map.of()))
                .containsExactly("{\"1\":null}", "{}");
        assertThat(json(map(TAGS), Map.of(List.of("a"), true))).containsExactly("{\"[\\\"a\\\"]\":true}");
        assertThat(json(map(DataType.STRING), Map.of("a\n", false))).containsExactly("{\"a\\n\":false}");
    }

    @Test
    void everyCharacterIsEscapedAtEveryPlaceInAWord() {
        Map<Character, String> brief =
                Map.of('"', "\\\"", '\\', "\\\\", '\b', "\\b", '\f', "\\f", '\n', "\\n", '\r', "\\r", '\t', "\\t");
        for (char unit = 0; unit < 300; unit++) {
            String spelled = brief.getOrDefault(unit, unit < ' ' ? String.format("\\u%04X", (int) unit) : "" + unit);
            for (int place = 0; place < 18; place++) {
                String before = "a".repeat(place);
                assertThat(json(DataType.STRING, before, before + unit, "padding after it"))
                        .startsWith('"' + before + '"', '"' + before + spelled + '"');
            }
        }
        BytesColumn broken = (BytesColumn) Exprs.result(
                call("to_json", column(0, DataType.STRING)), values(DataType.BINARY, new byte[] {'a', -1}));
        assertThat(Arrays.copyOf(broken.bytes(), broken.length(0))).isEqualTo("\"a\uFFFD\"".getBytes(UTF_8));
    }

    private static DataType map(DataType key) {
        return DataType.nested(DataType.Kind.MAP, List.of(new Field("key", key), new Field("value", DataType.BOOLEAN)));
    }

    private static List<Object> json(DataType type, Object... values) {
        return evaluate(call("to_json", column(0, type)), Values.column(type, asList(values)));
    }
}
