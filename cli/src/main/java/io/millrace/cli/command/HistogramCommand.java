package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.jobs.HistogramTemplate;
import io.millrace.jobs.Millrace;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace histogram}. */
@Command(
        customSynopsis = "millrace histogram INPUT... --by KEYS [OPTION]...",
        description = "Show a table's hot keys, and the reducer loads that they would cause.",
        footer = "  millrace histogram examples/orders.parquet --by customer_id --reducers 8")
final class HistogramCommand extends InputCommand {
    @Mixin
    private final TableArguments arguments = new TableArguments();

    @Option(
            names = "--by",
            required = true,
            paramLabel = "KEYS",
            order = -4,
            description = "The key's columns or expressions.")
    private String by = "";

    @Option(names = "--where", paramLabel = "EXPR", order = -3, description = "Count the rows for which this is true.")
    private @Nullable String where;

    @Option(names = "--reducers", paramLabel = "N", order = -2, description = "Show the loads of this many reducers.")
    private @Nullable Integer reducers;

    @Override
    void read(Supplier<Configuration> conf, Console console) throws IOException {
        HistogramTemplate histogram =
                Millrace.histogram(conf.get(), arguments.inputs()).by(by);
        reading.applyTo(histogram);
        ifGiven(where, histogram::where);
        ifGiven(reducers, histogram::reducers);
        console.print(histogram.report().text());
    }
}
