package io.millrace.cli.command;

import io.millrace.core.ByteSize;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace convert}. */
@Command(
        customSynopsis = "millrace convert INPUT... [-o PATH] [OPTION]...",
        description = "Print a table, or copy it into another format or layout.",
        footer = {
            "  millrace convert examples/orders.parquet --limit 5",
            "  millrace convert examples/orders.parquet -o orders.csv --codec zstd",
            "  millrace convert examples/orders.parquet --partition-by status -o by-status"
        })
final class ConvertCommand extends OneTableCommand {
    @Option(
            names = "--limit",
            paramLabel = "N",
            order = -2,
            description = "Keep at most this many rows: of a small file, the first.")
    private @Nullable Long limit;

    @Override
    Template<?> template(Configuration conf) {
        ConvertTemplate convert = Millrace.convert(conf, inputs());
        // A small file stays in one map, so that a look at it shows its beginning.
        ifGiven(limit, rows -> convert.limit(rows).splitSize(64 * ByteSize.MIB));
        return convert;
    }
}
