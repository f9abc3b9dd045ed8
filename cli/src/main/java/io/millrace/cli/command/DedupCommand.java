package io.millrace.cli.command;

import io.millrace.jobs.DedupTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace dedup}. */
@Command(
        customSynopsis = "millrace dedup INPUT... [--by EXPRS] [--keep ORDER] [OPTION]...",
        description = "Keep one row for each key.",
        footer = "  millrace dedup examples/orders.parquet --by customer_id --keep 'placed desc'")
final class DedupCommand extends OneTableCommand {
    @Option(names = "--by", paramLabel = "EXPRS", order = -3, description = "The key. The whole row by default.")
    private @Nullable String by;

    @Option(
            names = "--keep",
            paramLabel = "ORDER",
            order = -2,
            description = "Keep the first row in this order, as in 'ts desc'.")
    private @Nullable String keep;

    @Override
    Template<?> template(Configuration conf) {
        DedupTemplate dedup = Millrace.dedup(conf, inputs());
        ifGiven(by, dedup::by);
        ifGiven(keep, dedup::keep);
        return dedup;
    }
}
