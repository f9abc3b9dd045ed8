package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** What every command has. */
@Command(sortOptions = false, abbreviateSynopsis = true, parameterListHeading = "%n", footerHeading = "%nExamples:%n")
abstract class Subcommand {
    @Mixin
    final GlobalOptions global = new GlobalOptions();

    private @Nullable RunRecord record;

    /** Returns the exit status. A failure of ours is thrown instead. */
    abstract int run(Supplier<Configuration> conf, Console console) throws IOException;

    /** A line to add to a failure whose cause may be a slip on the command line. */
    Optional<String> hint(MillraceException failure) {
        return Optional.empty();
    }

    /** Whether the command goes on once the reader of stdout has left, so that a later failure is its own. */
    boolean outlivesReader() {
        return false;
    }

    /** Keeps the record of the command's run, failed or not, for a scheduler. */
    final void recorded(RunRecord run) {
        record = run;
    }

    final Optional<RunRecord> record() {
        return Optional.ofNullable(record);
    }

    static <V> void ifGiven(@Nullable V value, Consumer<V> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
