package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.formats.SchemaText;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace schema}. */
@Command(
        customSynopsis = "millrace schema INPUT... [OPTION]...",
        description = "Print a table's columns, in the form that --schema takes.",
        footer = "  millrace schema examples/orders.parquet")
final class SchemaCommand extends InputCommand {
    @Mixin
    private final TableArguments arguments = new TableArguments();

    @Override
    void read(Supplier<Configuration> conf, Console console) throws IOException {
        ConvertTemplate table = Millrace.convert(conf.get(), arguments.inputs());
        reading.applyTo(table);
        console.print(SchemaText.lines(table.schema()));
    }
}
