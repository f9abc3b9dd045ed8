package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import io.millrace.jobs.TopTemplate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace top}. */
@Command(
        customSynopsis = "millrace top INPUT... --by ORDER --limit N [--per EXPRS] [OPTION]...",
        description = "Keep the first rows, or the first of each group.",
        footer = "  millrace top examples/orders.parquet --by 'amount desc' --limit 3 --per status")
final class TopCommand extends OneTableCommand {
    @Option(
            names = "--by",
            required = true,
            paramLabel = "ORDER",
            order = -4,
            description = "The order, in quotes, as in 'score desc'.")
    private String by = "";

    @Option(names = "--limit", required = true, paramLabel = "N", order = -3, description = "How many rows to keep.")
    private long limit;

    @Option(names = "--per", paramLabel = "EXPRS", order = -2, description = "Keep that many for each value of these.")
    private @Nullable String per;

    @Override
    Template<?> template(Configuration conf) {
        TopTemplate top = Millrace.top(conf, inputs()).by(by).limit(limit);
        ifGiven(per, top::per);
        return top;
    }
}
