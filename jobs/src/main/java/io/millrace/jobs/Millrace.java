package io.millrace.jobs;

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

    /** Groups rows, and computes aggregates of each group. */
    public static AggregateTemplate aggregate(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new AggregateTemplate(conf, inputs);
    }

    /** Joins two inputs, by broadcast or by a shuffle that splits hot keys, and may aggregate the result. */
    public static JoinTemplate join(Configuration conf, String left, String right) {
        WarmUp.TEMPLATES.start();
        return new JoinTemplate(conf, left, right);
    }

    /** Finds the hot keys, their shares, and the reducer loads that they would cause. */
    public static HistogramTemplate histogram(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new HistogramTemplate(conf, inputs);
    }

    /** Orders all rows, into part files that are in order by name. */
    public static SortTemplate sort(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new SortTemplate(conf, inputs);
    }

    /** Keeps the first rows in an order, of the whole input or of each group. */
    public static TopTemplate top(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new TopTemplate(conf, inputs);
    }

    /** Keeps one row for each key. */
    public static DedupTemplate dedup(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new DedupTemplate(conf, inputs);
    }

    /** Writes the rows in another format, codec or partitioning. */
    public static ConvertTemplate convert(Configuration conf, List<String> inputs) {
        return new ConvertTemplate(conf, inputs);
    }

    /** Counts the words between white space, as the columns {@code word} and {@code count}. */
    public static WordCountTemplate wordCount(Configuration conf, List<String> inputs) {
        WarmUp.TEMPLATES.start();
        return new WordCountTemplate(conf, inputs);
    }

    /** One query. Name its tables with {@link SqlTemplate#table} or a catalog. */
    public static SqlTemplate sql(Configuration conf, String query) {
        WarmUp.QUERIES.start();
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

    /** Starts loading the planner in the background, as {@link #sql} does. Calling it sooner shortens the first query. */
    public static void warmUp() {
        WarmUp.QUERIES.start();
    }
}
