package io.millrace.jobs;

import io.millrace.jobs.sql.QueryPlanner;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Where the job templates start.
 *
 * <pre>{@code
 * RunRecord record = Millrace.join(conf, "orders", "customers")
 *         .on("customer_id")
 *         .by("region")
 *         .aggregate("sum(amount) as revenue")
 *         .output(new Path("revenue"))
 *         .run();
 * }</pre>
 *
 * <p>Jobs run on the cluster that the configuration names, or else in this JVM on all its cores. The configuration is
 * never changed. An input is a file, a folder or a glob.
 */
public final class Millrace {
    private Millrace() {}

    public static AggregateTemplate aggregate(Configuration conf, List<String> inputs) {
        return new AggregateTemplate(conf, inputs);
    }

    public static JoinTemplate join(Configuration conf, String left, String right) {
        return new JoinTemplate(conf, left, right);
    }

    public static HistogramTemplate histogram(Configuration conf, List<String> inputs) {
        return new HistogramTemplate(conf, inputs);
    }

    public static SortTemplate sort(Configuration conf, List<String> inputs) {
        return new SortTemplate(conf, inputs);
    }

    public static TopTemplate top(Configuration conf, List<String> inputs) {
        return new TopTemplate(conf, inputs);
    }

    public static DedupTemplate dedup(Configuration conf, List<String> inputs) {
        return new DedupTemplate(conf, inputs);
    }

    public static ConvertTemplate convert(Configuration conf, List<String> inputs) {
        return new ConvertTemplate(conf, inputs);
    }

    public static WordCountTemplate wordCount(Configuration conf, List<String> inputs) {
        return new WordCountTemplate(conf, inputs);
    }

    /** One query. Name its tables with {@link SqlTemplate#table} or a catalog. */
    public static SqlTemplate sql(Configuration conf, String query) {
        return new SqlTemplate(conf, query);
    }

    public static OptimizeTemplate optimize(Configuration conf, String table) {
        return new OptimizeTemplate(conf, table);
    }

    public static Vacuum vacuum(Configuration conf, String table) {
        return new Vacuum(conf, table);
    }

    /** Starts loading the planner in the background, which shortens a short-lived program's first run. */
    public static void warmUp() {
        Thread thread = new Thread(QueryPlanner::warmUp, "millrace-warm-up");
        thread.setDaemon(true);
        thread.start();
    }
}
