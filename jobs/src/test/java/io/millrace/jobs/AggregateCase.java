package io.millrace.jobs;

import io.millrace.formats.ReadOptions;
import io.millrace.formats.Tables;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.Clauses;
import io.millrace.jobs.sql.QueryPlanner;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;

/** An aggregate as a template takes it, and as DuckDB does. */
record AggregateCase(String path, List<String> keys, List<String> aggregates, String where, String sql) {
    /** Runs it with random memory, reducers and splits. */
    void check(Oracle oracle, Random random) throws Exception {
        if (random.nextBoolean()) {
            oracle.conf.setLong("millrace.task.memory", 8192L << random.nextInt(7));
        }
        AggregateTemplate template = Millrace.aggregate(oracle.conf, List.of(path))
                .where(where)
                .reducers(List.of(1, 3, 24).get(random.nextInt(3)))
                .splitSize(32_768L << random.nextInt(6));
        keys.forEach(template::by);
        aggregates.forEach(template::aggregate);

        oracle.check(template, sql);
    }

    void checkWithMixedAttempts(Oracle oracle, Random random) throws Exception {
        PlanNode plan = QueryPlanner.aggregate(
                Tables.open(oracle.conf, List.of(path), ReadOptions.INFERRED),
                new Clauses(where, keys, aggregates, null, null));
        Overrides overrides =
                new Overrides(JoinStrategy.AUTO, OptionalInt.of(2 + random.nextInt(200)), OptionalLong.of(200_000));

        oracle.assertSameRows(MixedAttempts.run(oracle, plan, overrides, random), sql);
    }
}
