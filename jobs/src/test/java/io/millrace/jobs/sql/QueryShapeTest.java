package io.millrace.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a query's speed depends on before the engine orders its joins. */
class QueryShapeTest {
    private static final Map<String, Table> TABLES = Map.of(
            "a",
            FakeTable.of("a", "k int, x decimal(9,2), n int"),
            "b",
            FakeTable.of("b", "j int, y decimal(9,2), m int"));

    private static PlanNode plan(String query) {
        return QueryPlanner.sql(
                        new SqlQuery(query, "the query", Map.of(), List.of(), false, null, null), new TableNames() {
                            @Override
                            public Optional<Table> open(String name) {
                                return Optional.ofNullable(TABLES.get(name));
                            }

                            @Override
                            public List<String> names() {
                                return List.of();
                            }
                        })
                .plan();
    }

    /** The joins and reads, from the top down. */
    private static List<String> outline(String query) {
        return outline(plan(query)).toList();
    }

    private static Stream<String> outline(PlanNode node) {
        if (node instanceof PlanNode.Read read) {
            return Stream.of(read.table().name() + (read.skipFilter() == null ? "" : " where " + read.skipFilter()));
        }
        Stream<String> own = node instanceof PlanNode.Join join
                ? Stream.of(join.type() + " on " + join.leftKeys().size()
                        + (join.condition() == null ? "" : " if " + join.condition()))
                : Stream.of();
        return Stream.concat(own, Plans.inputs(node).stream().flatMap(QueryShapeTest::outline));
    }

    @Test
    void existsAndInAreOneSemiOrAntiJoinWhateverTheirConditions() {
        assertThat(
                        outline(
                                "select x from a where not exists (select * from b where j = k and m <> n and y > 0) and n > 1"))
                .containsExactly("ANTI on 1 if m <> n", "a where n > 1", "b where y > 0.00");
        assertThat(outline("select x from a where k in (select j from b where m = n)"))
                .containsExactly("SEMI on 2", "a", "b");
    }

    @Test
    void anAggregateThatIsCorrelatedByEqualitiesReadsTheOuterRowsOnce() {
        assertThat(outline("select k from a where x < (select 0.2 * avg(y) from b where j = k and m = n)"))
                .containsExactly("INNER on 2", "a", "b where j IS NOT NULL AND m IS NOT NULL");
    }

    @Test
    void anOrGivesTheJoinItsKeyAndEachTableAFilter() {
        assertThat(outline("select x from a, b where (k = j and n = 1 and m = 2) or (k = j and n = 3 and m = 4)"))
                .containsExactly("INNER on 1", "a where n = 1 OR n = 3", "b where m = 2 OR m = 4");
    }

    @Test
    void anEqualityThatCanFailIsStillAKeyWhereThereIsNoOther() {
        assertThat(outline("select x from a, b, b c where k = b.j + 1 and n = c.m"))
                .containsExactly("INNER on 1", "INNER on 1", "a", "b", "b");
    }

    @Test
    void aFilterDropsTheBranchesOfAUnionThatCannotMeetIt() {
        assertThat(
                        outline(
                                "select k from (select k, 'a' as t from a union all select j, 'b' from b) u where t = 'b' and k = 1"))
                .containsExactly("b where j = 1");
    }

    @Test
    void aChainOfWithQueriesThatDoublesAtEachStepIsRefused() {
        String steps = IntStream.range(0, 40)
                .mapToObj(
                        step -> ", w%d as (select * from w%d union all select * from w%2$d)".formatted(step + 1, step))
                .collect(Collectors.joining());
        assertThatThrownBy(() -> plan("with w0 as (select k from a)" + steps + " select * from w40"))
                .hasMessageStartingWith("UNSUPPORTED");
    }
}
