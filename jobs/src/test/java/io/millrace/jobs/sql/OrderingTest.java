package io.millrace.jobs.sql;

import static io.millrace.jobs.sql.Options.ordered;
import static io.millrace.jobs.sql.Options.print;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrderingTest {
    private static final Table ORDERS = FakeTable.of("orders", "id bigint, name string, qty int, day date, tags list");

    private final Random random = new Random(5);

    @Test
    void wholeRowsNeedNoProjection() {
        assertThat(print(ordered(ORDERS, "--by", "qty DESC, day, name desc nulls first, id asc nulls last, qty")))
                .isEqualTo("""
                Sort [] [qty desc nulls last, day nulls first, name desc nulls first, id nulls last]
                  Read orders [id, name, qty, day, tags]
                """);
    }

    @Test
    void onlyKeysAndResultsAreSorted() {
        PlanNode plan =
                ordered(ORDERS, "--where", "qty > 0", "--by", "n, id + 1", "--select", "length(name) as n, 7 as c");
        assertThat(plan.schema()).hasToString("n int, c int");
        assertThat(print(plan)).isEqualTo("""
                Project [length(name), 7]
                  Sort [] [length(name) nulls first, id + 1 nulls first]
                    Project [length(name), id + 1]
                      Filter qty > 0
                        Read orders [id, name, qty] skip qty > 0
                """);
    }

    @Test
    void resultIsComputedOnlyForTheRowsThatALimitKeeps() {
        assertThat(print(ordered(ORDERS, "--per", "name", "--by", "qty desc", "--limit", "2", "--select", "id % qty")))
                .isEqualTo("""
                Project [id % CAST(qty AS BIGINT)]
                  Sort [name] [qty desc nulls last] limit 2
                    Project [id, qty, name]
                      Read orders [id, name, qty]
                """);
    }

    @Test
    void aliasHidesAColumnOfTheSameName() {
        assertThat(print(ordered(ORDERS, "--by", "qty", "--select", "day as qty")))
                .contains("Sort [] [day nulls first]", "Read orders [day]");
    }

    @Test
    void starGroupsByEveryColumnOfTheResult() {
        assertThat(print(ordered(ORDERS, "--per", "*", "--limit", "1", "--select", "name, day")))
                .isEqualTo("""
                Sort [name, day] [] limit 1
                  Read orders [name, day]
                """);
    }

    @Test
    void directionsAreNotReservedWords() {
        Table odd = FakeTable.of("t", "desc string, nulls int, first int");
        assertThat(print(ordered(odd, "--by", "desc desc, nulls nulls last, first")))
                .contains("[desc desc nulls last, nulls nulls last, first nulls first]");
    }

    @Test
    void ordersAgreeWithDuckDb() throws SQLException {
        List<String> keys = List.of("i", "s", "day", "p", "d", "j % 3", "length(t)", "v", "coalesce(i, j)");
        try (RandomRows data = new RandomRows()) {
            Table table = data.create("t", RandomSql.COLUMNS, 50, random);
            for (int attempt = 0; attempt < 150; attempt++) {
                List<String> ours = new ArrayList<>();
                List<String> theirs = new ArrayList<>();
                for (int key = random.nextInt(3); key >= 0; key--) {
                    String direction = pick(List.of("", " asc", " desc"));
                    String nulls = pick(List.of("", " nulls first", " nulls last"));
                    String byDefault = direction.equals(" desc") ? " nulls last" : " nulls first";
                    String text = pick(keys) + direction;
                    ours.add(text + nulls);
                    theirs.add(text + (nulls.isEmpty() ? byDefault : nulls));
                }
                String order = String.join(", ", theirs) + ", id";
                String per = random.nextBoolean() ? null : pick(keys);
                int limit = per == null && random.nextBoolean() ? 100 : 1 + random.nextInt(4);
                PlanNode plan = QueryPlanner.ordered(
                        table,
                        "p is not false",
                        per,
                        String.join(", ", ours) + ", id",
                        limit == 100 ? OptionalLong.empty() : OptionalLong.of(limit),
                        "b % 5 as v, id, lower(s) as low",
                        "--per",
                        "--by");
                String sql = "SELECT v, id, lower(s) FROM (SELECT *, b % 5 AS v FROM t WHERE p IS NOT FALSE)"
                        + " QUALIFY row_number() OVER (" + (per == null ? "" : "PARTITION BY " + per) + " ORDER BY "
                        + order + ") <= " + limit + " ORDER BY " + order;
                if (per == null) {
                    assertThat(data.run(plan)).as(sql).isNotEmpty().isEqualTo(data.query(sql));
                } else {
                    assertThat(data.run(plan)).as(sql).containsExactlyInAnyOrderElementsOf(data.query(sql));
                }
            }
        }
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
