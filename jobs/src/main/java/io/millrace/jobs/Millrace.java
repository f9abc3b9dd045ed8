package io.millrace.jobs;

import io.millrace.jobs.sql.QueryPlanner;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private static final AtomicBoolean WARMING = new AtomicBoolean();

    private Millrace() {}

    /** Groups rows, and computes aggregates of each group. */
    public static AggregateTemplate aggregate(Configuration conf, List<String> inputs) {
        warmUp();
        return new AggregateTemplate(conf, inputs);
    }

    /** Joins two inputs, by broadcast or by a shuffle that splits hot keys, and may aggregate the result. */
    public static JoinTemplate join(Configuration conf, String left, String right) {
        warmUp();
        return new JoinTemplate(conf, left, right);
    }

    /** Finds the hot keys, their shares, and the reducer loads that they would cause. */
    public static HistogramTemplate histogram(Configuration conf, List<String> inputs) {
        warmUp();
        return new HistogramTemplate(conf, inputs);
    }

    /** Orders all rows, into part files that are in order by name. */
    public static SortTemplate sort(Configuration conf, List<String> inputs) {
        warmUp();
        return new SortTemplate(conf, inputs);
    }

    /** Keeps the first rows in an order, of the whole input or of each group. */
    public static TopTemplate top(Configuration conf, List<String> inputs) {
        warmUp();
        return new TopTemplate(conf, inputs);
    }

    /** Keeps one row for each key. */
    public static DedupTemplate dedup(Configuration conf, List<String> inputs) {
        warmUp();
        return new DedupTemplate(conf, inputs);
    }

    /** Writes the rows in another format, codec or partitioning. */
    public static ConvertTemplate convert(Configuration conf, List<String> inputs) {
        return new ConvertTemplate(conf, inputs);
    }

    /** Counts the words between white space, as the columns {@code word} and {@code count}. */
    public static WordCountTemplate wordCount(Configuration conf, List<String> inputs) {
        warmUp();
        return new WordCountTemplate(conf, inputs);
    }

    /** One query. Name its tables with {@link SqlTemplate#table} or a catalog. */
    public static SqlTemplate sql(Configuration conf, String query) {
        warmUp();
        return new SqlTemplate(conf, query);
    }

    /** Rewrites a Delta table's files into larger ones, which it may Z-order. */
    public static OptimizeTemplate optimize(Configuration conf, String table) {
        return new OptimizeTemplate(conf, table);
    }

    /** Deletes the files that a Delta table has not needed for some time. */
    public static Vacuum vacuum(Configuration conf, String table) {
        return new Vacuum(conf, table);
    }

    /** Starts loading the planner in the background, as each template does. Calling it sooner shortens the first run. */
    public static void warmUp() {
        if (WARMING.getAndSet(true)) {
            return;
        }
        Thread thread = new Thread(QueryPlanner::warmUp, "millrace-warm-up");
        thread.setDaemon(true);
        thread.start();
    }
}
