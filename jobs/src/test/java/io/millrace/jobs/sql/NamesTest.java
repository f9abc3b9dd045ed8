package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.aggregate;
import static io.millrace.jobs.sql.Options.join;
import static io.millrace.jobs.sql.Options.print;
import static io.millrace.skewjoin.JoinType.INNER;
import static io.millrace.skewjoin.JoinType.LEFT;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static final Table LEFT_SIDE = FakeTable.of("a", "Name string, K int, x int");
    private static final Table RIGHT_SIDE = FakeTable.of("b", "name string, y date, k bigint");

    @Test
    void wordsThatSqlReservesAreColumnsAndAliases() {
        for (String word : List.of(
                "count",
                "value",
                "year",
                "date",
                "user",
                "key",
                "position",
                "timestamp",
                "interval",
                "order",
                "group",
                "end",
                "from",
                "left",
                "cast",
                "trim",
                "filter",
                "div",
                "l",
                "input",
                "current_date",
                "table")) {
            Table table = FakeTable.of("t", word + " int, other int");
            PlanNode plan = aggregate(
                    table,
                    "--where",
                    word + " > 0 and case when other = 1 then " + word + " end is null",
                    "--by",
                    word,
                    "--agg",
                    "sum(" + word + ") as total");
            assertThat(plan.schema().names()).containsExactly(word, "total");
            assertThat(aggregate(table, "--agg", "count(*) as " + word, "--having", word + " > 1")
                            .schema())
                    .hasToString(word + " bigint");
        }
    }

    @Test
    void namesIgnoreCaseAndKeepTheSpellingOfTheFile() {
        assertThat(aggregate(LEFT_SIDE, "--by", "NAME, `k`", "--agg", "SUM( x ), Count(*) N, max(x)  +  1 /* more */")
                        .schema()
                        .names())
                .containsExactly("Name", "K", "sum( x )", "N", "max(x) + 1");
    }

    @Test
    void backticksQuoteAnyName() {
        Table odd = FakeTable.of("t", "unit price int, a.b int, it`s int, größe int, * int, 2x int,  int");
        assertThat(aggregate(odd, "--select", "`Unit Price`, `a.b` as `x, y`, `it``s`, GRÖßE, `*`, 2x")
                        .schema()
                        .names())
                .containsExactly("unit price", "x, y", "it`s", "größe", "*", "2x");
        assertThat(aggregate(odd).schema()).isEqualTo(odd.schema());
        assertThat(aggregate(odd, "--by", "*", "--select", "*").schema()).isEqualTo(odd.schema());
    }

    @Test
    void namesThatCalciteWouldReadInItsOwnWayAreOrdinary() {
        Table odd = FakeTable.of("t", "** int, EXPR$0 int, $f1 int, 0 x int, a\nb int, \"q\" int, 日本 int");
        assertThat(aggregate(odd, "--where", "`**` > 0", "--by", "*", "--select", "*")
                        .schema())
                .isEqualTo(odd.schema());
        assertThat(join(odd, odd, JoinType.ANTI, "`0 x`, `a\nb`", "--left-where", "l.`\"q\"` = 日本")
                        .schema())
                .isEqualTo(odd.schema());
    }

    @Test
    void sharedKeyHasTheTypeOfTheSideThatIsNeverMissing() {
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, JoinType.RIGHT, "k").schema())
                .hasToString("K bigint, Name string, x int, name_right string, y date");
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, JoinType.FULL, "k", "--select", "l.*")
                        .schema())
                .hasToString("K int, Name string, x int");
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, JoinType.SEMI, "k").schema()).isEqualTo(LEFT_SIDE.schema());
    }

    @Test
    void usingYieldsOneKeyFirstAndSuffixesOtherSharedNames() {
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, LEFT, "k").schema())
                .hasToString("K int, Name string, x int, name_right string, y date");
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, INNER, "k, name").schema().names())
                .containsExactly("K", "Name", "x", "y");
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, INNER, "l.k = r.k").schema().names())
                .containsExactly("Name", "K", "x", "name_right", "y", "k_right");
    }

    @Test
    void suffixRepeatsUntilTheNameIsFree() {
        Table left = FakeTable.of("a", "k int, v int, v_right int");
        assertThat(join(left, left, INNER, "k").schema().names())
                .containsExactly("k", "v", "v_right", "v_right_right", "v_right_right_right");
    }

    @Test
    void bothSpellingsOfASharedNameMeanTheSameColumn() {
        String qualified = print(join(
                LEFT_SIDE,
                RIGHT_SIDE,
                INNER,
                "k",
                "--where",
                "r.name = 'r' and l.name = 'l'",
                "--by",
                "r.name",
                "--select",
                "r.name"));
        String bare = print(join(
                LEFT_SIDE,
                RIGHT_SIDE,
                INNER,
                "k",
                "--where",
                "name_right = 'r' and name = 'l'",
                "--by",
                "r.name",
                "--select",
                "name_right"));
        assertThat(bare)
                .isEqualTo(qualified)
                .contains("Read a [Name, K] skip Name = 'l'", "Read b [name, k] skip name = 'r'");
    }

    @Test
    void starOfASideHasAllItsColumns() {
        assertThat(join(LEFT_SIDE, RIGHT_SIDE, LEFT, "k", "--select", "R.*, l.x")
                        .schema())
                .hasToString("name_right string, y date, k_right bigint, x int");
    }

    @Test
    void havingPrefersAnAliasExceptInsideAnAggregate() {
        assertThat(print(aggregate(LEFT_SIDE, "--agg", "sum(x) as x", "--having", "x > 1 and min(x) > 2")))
                .contains("Filter sum(x) > 1 AND min(x) > 2");
    }

    @Test
    void aggregateListMayUseEarlierNames() {
        assertThat(print(aggregate(LEFT_SIDE, "--by", "k % 2 as odd", "--agg", "count(*) as n, n + n as twice, -odd")))
                .contains("count(*) + count(*)", "Aggregate [K % 2] [count(*)]");
    }

    @Test
    void keysThatDifferOnlyInTheCaseOfALiteralStayApart() {
        assertThat(print(aggregate(LEFT_SIDE, "--by", "name = 'a' as small, name = 'A' as big")))
                .contains("Aggregate [Name = 'a', Name = 'A']");
    }
}
