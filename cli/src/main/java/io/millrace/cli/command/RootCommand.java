package io.millrace.cli.command;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What stands before the command's name. */
@Command(
        name = "millrace",
        customSynopsis = "millrace COMMAND [OPTION]...",
        description = "Fast, exact batch jobs on Hadoop MapReduce.",
        versionProvider = RootCommand.Version.class,
        sortOptions = false,
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  millrace schema examples/orders.parquet",
            "  millrace convert examples/orders.parquet --limit 5",
            "  millrace aggregate examples/orders.parquet --by status --agg 'sum(amount) as revenue'",
            "  millrace join examples/orders.parquet examples/customers.parquet --on customer_id -o joined",
            "  millrace join --help",
            "%nExit status: 0 done, 2 wrong usage, 3 bad input data, 1 anything else, 130 or 143 interrupted."
        })
final class RootCommand {
    @Mixin
    final GlobalOptions global = new GlobalOptions();

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Print the version.")
    boolean version;

    /** Reads the version from the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = RootCommand.class.getPackage().getImplementationVersion();
            return new String[] {"millrace " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
