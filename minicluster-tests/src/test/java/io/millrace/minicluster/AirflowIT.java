package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The example's DAG under the real Airflow, with the installed tarball and the local runner. */
@Tag("full")
@EnabledIfEnvironmentVariable(named = AirflowIT.PYTHON, matches = ".+", disabledReason = ".ci/full installs Airflow")
class AirflowIT {
    static final String PYTHON = "MILLRACE_AIRFLOW_PYTHON";

    private static final String DAY = "2024-03-01";

    /** The first join publishes its output and then fails, as when a worker is lost. */
    private static final String FAILS_ONCE = """
            #!/bin/sh
            "$INSTALLED/bin/millrace" "$@" || exit
            [ "$1" != join ] || ! mkdir "$MILLRACE_HOME/failed" 2>/dev/null
            """;

    private static final String READ_RESULTS = """
            import json, sqlite3
            rows = sqlite3.connect("airflow.db").execute(
                "select task_id, state, try_number, value from task_instance join xcom using (task_id)")
            print(json.dumps({task: dict(state=state, tries=tries, xcom=json.loads(xcom)) for task, state, tries, xcom in rows}))
            """;

    @TempDir
    Path scratch;

    private Path installed;

    @Test
    void aDayIsConvertedJoinedAndAggregatedDespiteARetry() throws Exception {
        installed = Built.install(scratch);
        Path data = Files.createDirectory(scratch.resolve("shop's data"));
        Files.copy(Built.CUSTOMERS, data.resolve("customers.parquet"));
        String ofTheDay = " where placed = '" + DAY + "'";
        List<String> orders = new ArrayList<>(List.of("order_id,customer_id,amount"));
        orders.addAll(Duck.rows("select order_id, coalesce(customer_id::text, ''), amount from "
                + Duck.table(Built.ORDERS) + ofTheDay));
        Files.write(Files.createDirectories(data.resolve("incoming/day=" + DAY)).resolve("orders.csv"), orders);
        assertThat(Files.writeString(scratch.resolve("millrace"), FAILS_ONCE)
                        .toFile()
                        .setExecutable(true))
                .isTrue();

        python("-m", "airflow", "db", "migrate");
        python("-m", "airflow", "dags", "test", "daily_revenue", DAY, "--conf", "{\"data\": \"" + data + "\"}");

        List<String> expected =
                Duck.rows("select region, count(*), sum(amount) from " + Built.JOINED + ofTheDay + " group by region");
        assertThat(Duck.rows("select region, orders, revenue::decimal(18, 2) from "
                        + Duck.table(data.resolve("revenue/day=" + DAY + "/*.parquet"))))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
        JsonNode tasks = new ObjectMapper().readTree(python("-c", READ_RESULTS));
        assertThat(tasks).hasSize(3).allSatisfy(task -> {
            assertThat(task.get("state").asText()).isEqualTo("success");
            assertThat(task.at("/xcom/tags/day").asText()).isEqualTo(DAY);
        });
        assertThat(tasks.at("/join/tries").asInt()).isEqualTo(2);
        assertThat(tasks.at("/convert/xcom/rows_written").asInt()).isEqualTo(orders.size() - 1);
        assertThat(tasks.at("/aggregate/xcom/rows_written").asInt()).isEqualTo(expected.size());
    }

    private String python(String... args) throws Exception {
        ProcessBuilder command = Built.script(Path.of(System.getenv(PYTHON)), scratch, args);
        command.environment()
                .putAll(Map.of(
                        "PATH",
                        scratch + File.pathSeparator + System.getenv("PATH"),
                        "INSTALLED",
                        installed.toString(),
                        "AIRFLOW_HOME",
                        scratch.toString(),
                        "AIRFLOW__CORE__DAGS_FOLDER",
                        installed + "/examples/airflow",
                        "AIRFLOW__CORE__LOAD_EXAMPLES",
                        "False",
                        "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT",
                        "0",
                        "AIRFLOW__CORE__DEFAULT_TASK_RETRY_DELAY",
                        "1"));
        try (Child child = Child.start(command, scratch)) {
            // An emulated Python takes longer than other children.
            assertThat(child.process().waitFor(20, TimeUnit.MINUTES)).isTrue();
            Outcome outcome = child.outcome();
            assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
            return outcome.out();
        }
    }
}
