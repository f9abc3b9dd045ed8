package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.cli.console.Progress;
import io.millrace.core.RunRecord;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.OptimizeTemplate;
import io.millrace.jobs.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace optimize}. */
@Command(
        customSynopsis = "millrace optimize TABLE [--zorder COLUMNS] [--where EXPR] [--target-size SIZE] [OPTION]...",
        description = {
            "Pack a Delta table's small files into large ones, or cluster its rows.",
            "--where chooses partitions. A folder of plain Parquet is copied to -o."
        },
        footer = {
            "  millrace optimize events --zorder user_id,placed --where \"day >= '2025-03-01'\"",
            "  millrace optimize examples/orders.parquet --zorder customer_id,amount -o clustered"
        })
final class OptimizeCommand extends TemplateCommand {
    /** The options of templates that are about the rows and their text, which stay as they are here. */
    private static final Set<String> ROW_OPTIONS = Set.of(
            "--select",
            "--format",
            "--output-option",
            "--partition-by",
            "--merge-schema",
            "--replace-where",
            "--rejects",
            "--max-bad-records",
            "--input-format",
            "--schema",
            "--delimiter",
            "--no-header",
            "--header",
            "--skip-lines",
            "--null",
            "--encoding",
            "--date-format",
            "--decimal-mark",
            "--version",
            "--timestamp");

    @Parameters(
            paramLabel = "TABLE",
            description = "A Delta table, a folder of Parquet files, or a table of --catalog.")
    private String table = "";

    @Option(
            names = "--zorder",
            paramLabel = "COLUMNS",
            split = ",",
            order = -3,
            description = "Cluster the rows by these columns.")
    private List<String> zOrder = new ArrayList<>();

    @Option(
            names = "--target-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            order = -2,
            description = "Of each new file: 256m by default.")
    private @Nullable Long targetBytes;

    @Spec
    void dropRowOptions(CommandSpec command) {
        List.copyOf(command.options()).stream()
                .filter(option -> ROW_OPTIONS.contains(option.longestName()))
                .forEach(command::remove);
    }

    @Override
    List<String> inputs() {
        return List.of(table);
    }

    @Override
    Template<?> template(Configuration conf) {
        OptimizeTemplate optimize = Millrace.optimize(conf, table)
                .zOrder(zOrder.stream().map(String::strip).toList());
        ifGiven(targetBytes, optimize::targetSize);
        return optimize;
    }

    @Override
    boolean printsResult() {
        return false;
    }

    @Override
    void summarize(RunRecord record, Progress progress, Console console) {
        if (record.rowsWritten() > 0) {
            progress.summarize(record);
        }
        record.decisions().stream()
                .filter(decision -> decision.setting().equals(OptimizeTemplate.OUTCOME))
                .forEach(outcome -> console.say(outcome.reason()));
    }
}
