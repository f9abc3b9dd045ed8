package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A command that reads tables. */
@Command(
        sortOptions = false,
        parameterListHeading = "%n",
        optionListHeading = "%nOptions:%n",
        footerHeading = "%nExamples:%n")
abstract class InputCommand {
    static final String INPUT_HELP = "A file, folder or glob, or a table of --catalog.";

    @Mixin
    final ReadingOptions reading = new ReadingOptions();

    @Mixin
    final GlobalOptions global = new GlobalOptions();

    abstract void run(Supplier<Configuration> conf, Console console) throws IOException;

    static <V> void ifGiven(@Nullable V value, Consumer<V> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
