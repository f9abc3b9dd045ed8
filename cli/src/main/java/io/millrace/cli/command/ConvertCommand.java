package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;

/** {@code millrace convert}. */
@Command(
        customSynopsis = "millrace convert INPUT... [-o PATH] [OPTION]...",
        description = "Copy a table into another format or layout, or print it.",
        footer = {
            "  millrace convert examples/orders.parquet -o orders.csv --codec zstd",
            "  millrace convert examples/orders.parquet --partition-by status -o by-status"
        })
final class ConvertCommand extends OneTableCommand {
    @Override
    Template<?> template(Configuration conf) {
        return Millrace.convert(conf, inputs());
    }
}
