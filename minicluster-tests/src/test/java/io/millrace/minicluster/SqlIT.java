package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code hadoop jar millrace.jar sql} on YARN, over HDFS. */
class SqlIT extends ClusterFixture {
    private static final String QUERY = """
            with spent as (select customer_id, sum(amount) as total from orders where status <> %s group by customer_id)
            select region, count(*) as customers, max(total) as most, rank() over (order by max(total) desc) as place
            from spent join customers using (customer_id)
            where total > (select avg(total) from spent)
            group by region
            order by place, region""";

    @Test
    void runsAQueryOfSeveralStages() throws Exception {
        ProcessBuilder command = hadoopJar(
                "-Dmillrace.driver.stage-size=0",
                "sql",
                QUERY.formatted(":status"),
                "--param",
                "status=paid",
                "--table",
                "orders=" + ORDERS,
                "--table",
                "customers=" + CUSTOMERS,
                "--report",
                scratch.resolve("run.json").toString());

        Outcome outcome = Child.run(command, scratch);

        String tables = "with orders as (from %s), customers as (from %s), "
                .formatted(Duck.table(Built.ORDERS), Duck.table(Built.CUSTOMERS));
        assertThat(outcome.out().lines().skip(1))
                .as(outcome.err())
                .isNotEmpty()
                .containsExactlyElementsOf(
                        Duck.rows(tables + QUERY.formatted("'paid'").substring("with ".length())));
        assertThat(report().get("stages").findValuesAsText("job_id"))
                .filteredOn(id -> id.matches("job_\\d+_\\d+"))
                .hasSizeGreaterThan(1);
    }
}
