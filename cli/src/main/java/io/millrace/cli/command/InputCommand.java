package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Mixin;

/** A command that reads tables. */
abstract class InputCommand extends Subcommand {
    static final String INPUT_HELP = "A file, folder or glob, or a table of --catalog.";

    @Mixin
    final ReadingOptions reading = new ReadingOptions();

    abstract void read(Supplier<Configuration> conf, Console console) throws IOException;

    @Override
    final int run(Supplier<Configuration> conf, Console console) throws IOException {
        read(conf, console);
        return Cli.DONE;
    }
}
