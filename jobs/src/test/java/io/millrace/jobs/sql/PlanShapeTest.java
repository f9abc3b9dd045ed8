package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.aggregate;
import static io.millrace.jobs.sql.Options.print;
import static io.millrace.skewjoin.JoinType.INNER;
import static io.millrace.skewjoin.JoinType.LEFT;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanShapeTest {
    private static final Table ORDERS = FakeTable.of(
            "orders", "id bigint, Customer int, name string, amount decimal(9,2), qty int, day date, tags list");
    private static final Table CUSTOMERS =
            FakeTable.of("customers", "region string, customer int, name string, credit decimal(12,4), age int");

    private static String join(JoinType type, String on, String... options) {
        return print(Options.join(ORDERS, CUSTOMERS, type, on, options));
    }

    @Test
    void countingRowsReadsNoColumn() {
        assertThat(print(aggregate(ORDERS, "--agg", "count(*)"))).isEqualTo("""
                Aggregate [] [count(*)]
                  Read orders []
                """);
    }

    @Test
    void keysAloneGiveTheDistinctKeys() {
        assertThat(print(aggregate(ORDERS, "--by", "qty, name"))).isEqualTo("""
                Aggregate [qty, name] []
                  Read orders [name, qty]
                """);
    }

    @Test
    void averageStaysWholeAndRepeatedAggregatesAreComputedOnce() {
        PlanNode plan = aggregate(
                ORDERS,
                "--where",
                "qty > 1",
                "--by",
                "qty % 10 as y",
                "--agg",
                "avg(amount), sum(id) as s",
                "--agg",
                "sum(id) + 1 as t",
                "--having",
                "s > 5 and y = 2 and count(*) > 2");
        assertThat(plan.schema()).hasToString("y int, avg(amount) decimal(13,6), s bigint, t bigint");
        assertThat(print(plan)).isEqualTo("""
                Project [qty % 10, avg(amount), sum(id), sum(id) + 1]
                  Filter sum(id) > 5 AND count(*) > 2
                    Aggregate [qty % 10] [avg(amount), sum(id), count(*)]
                      Project [id, amount, qty % 10]
                        Filter qty > 1 AND qty % 10 = 2
                          Read orders [id, amount, qty] skip qty > 1 AND qty % 10 = 2
                """);
    }

    @Test
    void selectDropsTheAggregatesThatItDoesNotRead() {
        assertThat(print(aggregate(ORDERS, "--by", "name", "--agg", "sum(qty) as q, max(day) as d", "--select", "d")))
                .isEqualTo("""
                Project [max(day)]
                  Aggregate [name] [max(day)]
                    Read orders [name, day]
                """);
    }

    @Test
    void whereIsSplitOverTheSidesOfAnInnerJoin() {
        assertThat(join(
                        INNER,
                        "customer",
                        "--where",
                        "qty > 1 and region = 'EU' and qty < age",
                        "--by",
                        "region",
                        "--agg",
                        "sum(amount)"))
                .isEqualTo("""
                Aggregate [region] [sum(amount)]
                  Project [amount, region]
                    Filter qty < age
                      INNER join [0] = [1] [amount, qty, region, age]
                        Filter qty > 1
                          Read orders [Customer, amount, qty] skip qty > 1
                        Filter region = 'EU'
                          Read customers [region, customer, age] skip region = 'EU'
                """);
    }

    @Test
    void conditionOnAKeyFiltersBothSides() {
        assertThat(join(LEFT, "customer", "--where", "customer = 7", "--select", "id, age"))
                .isEqualTo("""
                LEFT join [1] = [0] [id, age]
                  Filter Customer = 7
                    Read orders [id, Customer] skip Customer = 7
                  Filter customer = 7
                    Read customers [customer, age] skip customer = 7
                """);
    }

    @Test
    void conditionThatCanFailStaysAboveTheJoin() {
        assertThat(join(INNER, "customer", "--where", "100 div qty > 1 and qty < 9", "--select", "id"))
                .isEqualTo("""
                Project [id]
                  Filter 100 DIV CAST(qty AS BIGINT) > 1
                    INNER join [1] = [0] [id, qty]
                      Filter qty < 9
                        Read orders [id, Customer, qty] skip qty < 9
                      Read customers [customer]
                """);
    }

    @Test
    void conditionThatKeepsPaddedRowsStaysAboveALeftJoin() {
        assertThat(join(LEFT, "customer", "--where", "region is null", "--select", "id"))
                .isEqualTo("""
                Project [id]
                  Filter region IS NULL
                    LEFT join [1] = [1] [id, region]
                      Read orders [id, Customer]
                      Read customers [region, customer]
                """);
    }

    @Test
    void conditionThatDropsPaddedRowsMakesTheJoinInner() {
        assertThat(join(LEFT, "customer", "--where", "age > 30", "--select", "id"))
                .isEqualTo("""
                INNER join [1] = [0] [id]
                  Read orders [id, Customer]
                  Project [customer]
                    Filter age > 30
                      Read customers [customer, age] skip age > 30
                """);
    }

    @Test
    void sideFiltersAndRightSideConditionsApplyBeforeALeftJoin() {
        assertThat(join(
                        LEFT,
                        "l.customer = r.customer and r.age > 30",
                        "--left-where",
                        "l.qty > 0",
                        "--right-where",
                        "name <> 'x'",
                        "--agg",
                        "count(*)"))
                .isEqualTo("""
                Aggregate [] [count(*)]
                  LEFT join [0] = [0] []
                    Project [Customer]
                      Filter qty > 0
                        Read orders [Customer, qty] skip qty > 0
                    Project [customer]
                      Filter name <> 'x' AND age > 30
                        Read customers [customer, name, age] skip name <> 'x' AND age > 30
                """);
    }

    @Test
    void furtherConditionsStayInTheJoinUnlessASideMayLoseItsRows() {
        String on = "l.customer = r.customer and qty > 1 and age > 30 and qty < age";
        assertThat(join(JoinType.SEMI, on, "--select", "id"))
                .contains(" if qty < age [id]", "skip qty > 1", "skip age > 30");
        assertThat(join(JoinType.ANTI, on, "--select", "id"))
                .contains(" if qty > 1 AND qty < age [id]", "skip age > 30");
        assertThat(join(JoinType.RIGHT, on, "--select", "id"))
                .contains(" if age > 30 AND qty < age [id]", "skip qty > 1");
        assertThat(join(JoinType.FULL, on, "--select", "id")).isEqualTo("""
                FULL join [1] = [0] if (qty > 1 AND age > 30) AND qty < age [id]
                  Read orders [id, Customer, qty]
                  Read customers [customer, age]
                """);
    }

    @Test
    void conditionsThatDropPaddedRowsNarrowAFullJoin() {
        assertThat(join(JoinType.FULL, "customer", "--where", "qty > 1")).contains("LEFT join", "skip qty > 1");
        assertThat(join(JoinType.FULL, "customer", "--where", "age > 1")).contains("RIGHT join", "skip age > 1");
        assertThat(join(JoinType.FULL, "customer", "--where", "age > 1 and qty > 1"))
                .contains("INNER join");
    }

    @Test
    void plainRowsAreJustRead() {
        assertThat(QueryPlanner.rows(ORDERS, null, null)).isEqualTo(aggregate(ORDERS));
        assertThat(print(QueryPlanner.rows(ORDERS, "qty > 1", "qty"))).isEqualTo("""
                Filter qty > 1
                  Read orders [qty] skip qty > 1
                """);
    }

    @Test
    void keysAreCastToOneTypeBelowTheJoin() {
        PlanNode plan = Options.join(ORDERS, CUSTOMERS, INNER, "r.age = l.id and amount = credit", "--select", "age");
        PlanNode.Join join = (PlanNode.Join) plan;
        List<DataType> keyTypes = List.of(DataType.BIGINT, DataType.decimal(12, 4));
        assertThat(join.left().schema().select(join.leftKeys()).types()).isEqualTo(keyTypes);
        assertThat(join.right().schema().select(join.rightKeys()).types()).isEqualTo(keyTypes);
        assertThat(join.schema()).hasToString("age int");
    }
}
