package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.cli.console.HistoryText;
import io.millrace.cli.console.ReportFile;
import io.millrace.cli.console.RunTable;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.history.History;
import io.millrace.history.JobImport;
import io.millrace.history.RunFilter;
import io.millrace.history.RunJson;
import io.millrace.history.Shown;
import io.millrace.history.TableUsage;
import io.millrace.history.advice.Advice;
import io.millrace.history.page.RunPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace history}. Without a command of its own it lists. */
@Command(
        customSynopsis =
                "millrace history list | show [RUN] | report [RUN] -o FILE | filters [TABLE] | import PATH... | path",
        description = "Look at past runs, and add jobs from Hadoop's own history.",
        commandListHeading = "%nCommands:%n",
        subcommands = {
            HistoryCommand.Listing.class,
            HistoryCommand.Show.class,
            HistoryCommand.Report.class,
            HistoryCommand.Filters.class,
            HistoryCommand.Import.class,
            HistoryCommand.Location.class
        },
        footer = {"  millrace history list --since 7d --status failed", "  millrace history report last -o run.html"})
final class HistoryCommand extends Subcommand {
    static final String RUN =
            "A run's id or its beginning, \"last\" (the default), a job or application id, a .jhist file, or a --report file.";

    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        return new Listing().run(conf, console);
    }

    private static History open(Configuration conf, Console console) throws IOException {
        return History.open(conf, console::warn);
    }

    @Command(
            name = "list",
            description = "Print runs, the latest first.",
            footer = "  millrace history list --since 2027-01-01 --tag team=ads")
    static final class Listing extends Subcommand {
        @Mixin
        private final RunFilterOptions runs = new RunFilterOptions();

        @Option(names = "--limit", paramLabel = "N", description = "At most this many.")
        private Integer limit = Integer.MAX_VALUE;

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            RunFilter filter = runs.filter();
            RunTable.print(
                    open(conf.get(), console).list().stream()
                            .filter(filter)
                            .limit(limit)
                            .toList(),
                    console);
            return Cli.DONE;
        }
    }

    @Command(
            name = "show",
            description = "Print one run: its stages and its decisions.",
            footer = "  millrace history show last --json")
    static final class Show extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "RUN", description = RUN)
        private String run = "last";

        @Option(names = "--json", description = "Print the whole record.")
        private boolean json;

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            RunRecord record = open(conf.get(), console).find(run);
            if (json) {
                RunJson.write(record, console.results());
            } else {
                console.print(HistoryText.run(record));
            }
            return Cli.DONE;
        }
    }

    @Command(
            name = "report",
            description = "Write one run as a self-contained HTML page.",
            footer = "  millrace history report last -o run.html")
    static final class Report extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "RUN", description = RUN)
        private String run = "last";

        @Option(
                names = {"-o", "--output"},
                required = true,
                paramLabel = "FILE",
                description = "The page, a local file.")
        private String output = "";

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            ReportFile file = ReportFile.check("-o", output, List.of(run));
            RunRecord record = open(conf.get(), console).find(run);
            file.writeText(RunPage.html(record, new Advice(record).findings()));
            console.say("Wrote " + output + ".");
            return Cli.DONE;
        }
    }

    @Command(
            name = "filters",
            description = "Print the columns that runs filter, join and group on, and suggest a layout.",
            footer = "  millrace history filters /data/orders --since 30d")
    static final class Filters extends Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "TABLE",
                description = "A table's path, or the end of it. By default all.")
        private @Nullable String table;

        @Mixin
        private final RunFilterOptions runs = new RunFilterOptions();

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            RunFilter filter = runs.filter();
            History history = open(conf.get(), console);
            List<TableUsage> tables =
                    TableUsage.of(history.plans(
                                    history.list().stream().filter(filter).toList()))
                            .stream()
                            .filter(usage -> table == null || names(table, usage.table()))
                            .toList();
            if (tables.isEmpty() && table != null) {
                throw new MillraceException(
                        ErrorCode.UNKNOWN_TABLE,
                        "None of these runs read " + table
                                + ". Without a table, this command shows all that were read.");
            }
            if (tables.isEmpty()) {
                console.say("None of these runs has a plan. Templates and sql record theirs.");
            } else {
                console.print(HistoryText.usage(tables));
            }
            return Cli.DONE;
        }

        private static boolean names(String given, String path) {
            String end = given.replaceAll("^\\w+:(//[^/]*)?/|^(\\.\\.?/|/)+|/+$", "");
            return path.equals(end) || path.endsWith("/" + end);
        }
    }

    @Command(
            name = "import",
            description = "Add the jobs of Hadoop's .jhist files. A job is added only once.",
            footer = "  millrace history import /mr-history/done/2027/01")
    static final class Import extends Subcommand {
        @Parameters(arity = "1..*", paramLabel = "PATH", description = "A file, a glob, or a folder to search.")
        private List<Path> paths = new ArrayList<>();

        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            JobImport.Tally tally = JobImport.run(conf.get(), paths, console::warn);
            console.say("Added " + Shown.count(tally.added(), "job") + "; " + Shown.count(tally.known())
                    + " already in the history.");
            if (tally.unreadable() > 0) {
                throw new MillraceException(
                        ErrorCode.CORRUPT_FILE,
                        Shown.count(tally.unreadable(), "file") + " could not be read. See the warnings above.");
            }
            return Cli.DONE;
        }
    }

    @Command(
            name = "path",
            description = "Print the history's folder, which templates read as a table.",
            footer = "  millrace aggregate \"$(millrace history path)\" --by status --agg 'count(*)'")
    static final class Location extends Subcommand {
        @Override
        int run(Supplier<Configuration> conf, Console console) throws IOException {
            console.print(open(conf.get(), console).path().toString());
            return Cli.DONE;
        }
    }
}
