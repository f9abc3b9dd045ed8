package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.SortTemplate;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace sort}. */
@Command(
        customSynopsis = "millrace sort INPUT... --by ORDER [--limit N] [OPTION]...",
        description = "Put rows in order. Part files are in order by name.",
        footer = "  millrace sort examples/orders.parquet --by 'amount desc, placed' -o sorted")
final class SortCommand extends OneTableCommand {
    @Option(
            names = "--by",
            required = true,
            paramLabel = "ORDER",
            order = -3,
            description = "The order, in quotes, as in 'a desc, b nulls last'.")
    private String by = "";

    @Option(names = "--limit", paramLabel = "N", order = -2, description = "Keep only the first rows.")
    private @Nullable Long limit;

    @Override
    Template<?> template(Configuration conf) {
        SortTemplate sort = Millrace.sort(conf, inputs()).by(by);
        ifGiven(limit, sort::limit);
        return sort;
    }
}
