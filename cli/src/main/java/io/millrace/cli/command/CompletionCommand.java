package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(description = "Print a completion script for bash or zsh.", footer = "  source <(millrace completion)")
final class CompletionCommand extends Subcommand {
    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        CommandLine everything = Commands.addTo(new CommandLine(new RootCommand()), List.of());
        console.print(AutoComplete.bash(everything.getCommandName(), everything));
        return Cli.DONE;
    }
}
