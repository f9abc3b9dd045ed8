package io.millrace.minicluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** What the build has made, and the example that ships with it. */
final class Built {
    static final Path CHECKOUT =
            Path.of(System.getProperty("millrace.checkout")).normalize();
    static final String VERSION = System.getProperty("millrace.version");
    static final Path JOB_JAR = CHECKOUT.resolve("cli/target/millrace.jar");
    static final Path TARBALL = CHECKOUT.resolve("cli/target/millrace-" + VERSION + ".tar.gz");
    static final Path ORDERS = CHECKOUT.resolve("examples/orders.parquet");
    static final Path CUSTOMERS = CHECKOUT.resolve("examples/customers.parquet");

    /** The example's join, as DuckDB spells it. */
    static final String JOINED = Duck.table(ORDERS) + " l join " + Duck.table(CUSTOMERS) + " r using (customer_id)";

    private Built() {}

    /** Unpacks the tarball into a folder, and returns the installation. */
    static Path install(Path parent) throws Exception {
        Child.run(new ProcessBuilder("tar", "-xzf", TARBALL.toString(), "-C", parent.toString()), parent)
                .succeeded();
        return parent.resolve("millrace-" + VERSION);
    }

    /** Starts an installation's script in {@code scratch}, which also takes its state and temporary files. */
    static ProcessBuilder script(Path script, Path scratch, String... args) {
        ProcessBuilder command = new ProcessBuilder(script.toString()).directory(scratch.toFile());
        Collections.addAll(command.command(), args);
        command.environment().put("MILLRACE_OPTS", "-Dhadoop.tmp.dir=" + scratch.resolve("tmp"));
        command.environment().put("MILLRACE_HOME", scratch.toString());
        return command;
    }

    /** The README's first command, over copies of the example's tables. */
    static String[] revenueByRegion(Object orders, Object customers) {
        return new String[] {
            "join",
            orders.toString(),
            customers.toString(),
            "--on",
            "customer_id",
            "--by",
            "region",
            "--agg",
            "count(*) as orders, sum(amount) as revenue"
        };
    }

    static void assertRevenueByRegion(Outcome outcome) {
        List<String> lines = outcome.succeeded().out().lines().toList();
        assertThat(lines).startsWith("region,orders,revenue");
        assertThat(lines.subList(1, lines.size()))
                .containsExactlyInAnyOrderElementsOf(
                        Duck.rows("select region, count(*), sum(amount) from " + JOINED + " group by region"));
    }

    static void assertHoldsJoinedRows(Path folder) {
        String query =
                "select order_id, customer_id, placed, status, amount, region, segment from %s order by order_id";
        assertThat(Duck.rows(query.formatted(Duck.table(folder.resolve("*.parquet")))))
                .hasSize(19_980)
                .isEqualTo(Duck.rows(query.formatted(JOINED)));
    }
}
