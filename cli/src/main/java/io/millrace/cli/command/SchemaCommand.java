package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.formats.SchemaText;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code millrace schema}. */
@Command(
        customSynopsis = "millrace schema INPUT... [OPTION]...",
        description = "Print a table's columns, in the form that --schema takes.",
        footer = "  millrace schema examples/orders.parquet")
final class SchemaCommand extends InputCommand {
    @Parameters(arity = "1..*", paramLabel = "INPUT", description = INPUT_HELP)
    private List<String> inputs = new ArrayList<>();

    @Override
    void read(Supplier<Configuration> conf, Console console) throws IOException {
        ConvertTemplate table = Millrace.convert(conf.get(), inputs);
        reading.applyTo(table);
        console.print(SchemaText.lines(table.schema()));
    }
}
