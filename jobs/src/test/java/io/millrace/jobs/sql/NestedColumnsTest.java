package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.aggregate;
import static io.millrace.jobs.sql.Options.join;
import static io.millrace.jobs.sql.Options.ordered;
import static io.millrace.jobs.sql.Options.print;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.MillraceException;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class NestedColumnsTest {
    private static final DataType PLACE = struct(new Field("City", DataType.STRING), new Field("zip", DataType.INT));
    private static final DataType HOME = struct(new Field("place", PLACE), new Field("a.b", DataType.INT));
    private static final DataType TAGS = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", PLACE)));
    private static final Table USERS = new FakeTable(
            "users", Schema.of(new Field("id", DataType.INT), new Field("home", HOME), new Field("tags", TAGS)));
    private static final Batch ROWS = new Batch(
            3,
            List.of(
                    Values.column(DataType.INT, List.of(1, 2, 3)),
                    Values.column(
                            HOME, Arrays.asList(List.of(List.of("Oslo", 2L), 10L), null, Arrays.asList(null, 30L))),
                    Values.column(TAGS, Arrays.asList(List.of(List.of("Rome", 1L)), List.of(), null))));

    private static DataType struct(Field... fields) {
        return DataType.nested(DataType.Kind.STRUCT, List.of(fields));
    }

    private static String rows(PlanNode plan) {
        return Interpreter.rows(plan, table -> ROWS).toString();
    }

    @Test
    void nestedColumnsPassThroughUnchanged() {
        PlanNode plan = aggregate(USERS, "--where", "id = 1");
        assertThat(plan.schema()).isEqualTo(USERS.schema());
        assertThat(rows(plan)).isEqualTo("[[1, [[Oslo, 2], 10], [[Rome, 1]]]]");
        assertThat(ordered(USERS, "--by", "home.place.zip").schema()).isEqualTo(USERS.schema());
        assertThat(join(USERS, USERS, JoinType.FULL, "id", "--left-where", "id > 1")
                        .schema()
                        .types())
                .containsExactly(DataType.INT, HOME, TAGS, HOME, TAGS);
    }

    @Test
    void fieldsAreNamedAfterTheirLastPart() {
        PlanNode plan = aggregate(USERS, "--select", "HOME.place.city, home.`a.b`, (home.place).zip + 1 as z");
        assertThat(plan.schema()).hasToString("city string, a.b int, z int");
        assertThat(rows(plan)).isEqualTo("[[Oslo, 10, 3], [null, null, null], [null, 30, null]]");
    }

    @Test
    void fieldsServeAsKeys() {
        assertThat(rows(aggregate(
                        USERS, "--by", "home.place.city", "--agg", "count(*)", "--having", "home.place.city is null")))
                .isEqualTo("[[null, 2]]");
        assertThat(rows(join(USERS, USERS, JoinType.INNER, "l.home.place.zip = r.id", "--select", "l.id, r.tags")))
                .isEqualTo("[[1, []]]");
    }

    @Test
    void conditionOnAFieldOfAPaddedSideSeesNull() {
        String on = "l.id = r.id + 1";
        assertThat(rows(join(USERS, USERS, JoinType.LEFT, on, "--where", "r.home.place.zip = 2", "--select", "id")))
                .isEqualTo("[[2]]");
        assertThat(rows(join(USERS, USERS, JoinType.LEFT, on, "--where", "home_right.place is null", "--select", "id")))
                .isEqualTo("[[1], [3]]");
    }

    @Test
    void sideComesBeforeAStructOfItsName() {
        Table odd = new FakeTable("t", Schema.of(new Field("zip", DataType.BIGINT), new Field("l", PLACE)));
        assertThat(join(odd, USERS, JoinType.SEMI, "zip = id", "--select", "l.zip, l.l.zip as inner, l.city")
                        .schema())
                .hasToString("zip bigint, inner int, city string");
        assertThat(print(aggregate(odd, "--select", "l.zip"))).contains("Read t [l]");
    }

    @Test
    void typesThatPrintAlikeStayApart() {
        Table twins = new FakeTable(
                "t",
                Schema.of(
                        new Field("x", struct(new Field("a int, b", DataType.INT))),
                        new Field("y", struct(new Field("a", DataType.INT), new Field("b", DataType.INT)))));
        assertThat(aggregate(twins, "--where", "y.b > 0").schema()).isEqualTo(twins.schema());
    }

    @Test
    void nestedValueIsNoKey() {
        assertThatThrownBy(() -> aggregate(USERS, "--by", "home.place"))
                .hasMessageContainingAll("UNSUPPORTED", "\"home.place\"", "key of --by", "Name its fields");
        assertThatThrownBy(() -> ordered(USERS, "--by", "id, tags desc"))
                .hasMessageContainingAll("UNSUPPORTED", "\"tags\"", "to_json", "position 5");
        assertThatThrownBy(() -> ordered(USERS, "--per", "*", "--limit", "1"))
                .hasMessageContainingAll("UNSUPPORTED", "\"home\"", "key of --per");
        assertThatThrownBy(() -> join(USERS, USERS, JoinType.INNER, "tags"))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("tags", "In --on");
    }

    @Test
    void wrongFieldsAreReportedWithTheirPlace() {
        assertThatThrownBy(() -> aggregate(USERS, "--select", "id, home.plaice"))
                .hasMessageContainingAll("UNKNOWN_COLUMN", "plaice", "place", "position 5");
        assertThatThrownBy(() -> aggregate(USERS, "--select", "tags.zip"))
                .hasMessageContainingAll("TYPE_MISMATCH", "struct");
    }
}
