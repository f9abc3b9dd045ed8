package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A query's independent jobs side by side on YARN, and small stages in the driver over HDFS. */
class QueryStagesIT extends ClusterFixture {
    /** The first branch joins in its reducers, and the second ends in a window. */
    private static final String QUERY = """
            select customer_id, total
            from (select customer_id, count(*) as total from orders group by customer_id) spent
            join (values (1), (2), (3)) wanted(id) on customer_id % 100 = id
            union all
            select customer_id, place
            from (select customer_id, row_number() over (partition by status order by customer_id) as place
                  from orders where customer_id is not null) ranked
            where place <= 2""";

    @Test
    @Tag("full")
    void independentJobsRunSideBySide() throws Exception {
        assertThat(jobIds("0")).filteredOn(id -> id.startsWith("job_")).hasSize(3);
    }

    @Test
    void aSmallQueryNeedsNoJob() throws Exception {
        assertThat(jobIds("32m")).containsOnly("driver");
    }

    @Test
    void aSmallTemplateNeedsNoJob() throws Exception {
        ProcessBuilder command = hadoopJar(
                "-Dmillrace.driver.stage-size=32m",
                "join",
                ORDERS,
                CUSTOMERS,
                "--on",
                "customer_id",
                "-o",
                folder + "/joined",
                "--report",
                "run.json");

        Outcome outcome = Child.run(command, scratch).succeeded();

        assertThat(outcome.err()).doesNotContainPattern(MiniCluster.APPLICATION);
        assertThat(report().get("stages").findValuesAsText("job_id")).containsOnly("driver");
        Built.assertHoldsJoinedRows(cluster.download(folder.suffix("/joined"), scratch));
    }

    private List<String> jobIds(String stageSize) throws Exception {
        List<String> args = List.of(
                "-Dmillrace.driver.stage-size=" + stageSize,
                "sql",
                QUERY,
                "--table",
                "orders=" + ORDERS,
                "--report",
                scratch.resolve("run.json").toString());

        Outcome outcome = Child.run(hadoopJar(args.toArray(String[]::new)), scratch);

        assertThat(outcome.out().lines().skip(1))
                .as(outcome.err())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        Duck.rows("with orders as (from " + Duck.table(Built.ORDERS) + ") " + QUERY));
        List<String> ids = new ArrayList<>();
        report().get("stages").forEach(stage -> ids.add(stage.get("job_id").asText()));
        return ids;
    }
}
