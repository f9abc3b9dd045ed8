package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.cli.console.Progress;
import io.millrace.core.ByteSize;
import io.millrace.formats.delta.VacuumResult;
import io.millrace.history.Shown;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Vacuum;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace vacuum}. */
@Command(
        customSynopsis = "millrace vacuum TABLE [--retain 7d] [--dry-run] [OPTION]...",
        description = "Remove the files of a Delta table that no recent version refers to.",
        footer = {"  millrace vacuum events --dry-run", "  millrace vacuum events --retain 30d"})
final class VacuumCommand extends Subcommand {
    @Parameters(paramLabel = "TABLE", description = "A Delta table, or a table of --catalog.")
    private String table = "";

    @Option(
            names = "--retain",
            paramLabel = "TIME",
            description = "Keep the versions of this long, such as 30d: 7d by default.")
    private @Nullable Duration retention;

    @Option(
            names = "--allow-short-retention",
            description = "Let --retain be under 7d, which can fail running queries.")
    private boolean allowsShortRetention;

    @Option(names = "--dry-run", description = "Print the files, and remove none.")
    private boolean dryRun;

    @Option(names = "--catalog", paramLabel = "FILE", description = "A YAML file that names tables.")
    private @Nullable Path catalog;

    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        Vacuum vacuum = Millrace.vacuum(conf.get(), table)
                .allowShortRetention(allowsShortRetention)
                .dryRun(dryRun)
                .listener(new Progress(console, System::nanoTime));
        ifGiven(retention, vacuum::retain);
        ifGiven(catalog, vacuum::catalog);
        VacuumResult result = vacuum.run();
        if (dryRun && !result.files().isEmpty()) {
            console.print(result.files().stream().map(String::valueOf).collect(Collectors.joining("\n")));
        }
        console.say((dryRun ? "Would remove " : "Removed ")
                + Shown.count(result.files().size(), "file") + " (" + ByteSize.format(result.bytes()) + ").");
        return Cli.DONE;
    }
}
