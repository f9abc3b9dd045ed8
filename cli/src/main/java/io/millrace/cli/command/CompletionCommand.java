package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@Command(description = "Print a completion script for bash or zsh.", footer = "  source <(millrace completion)")
final class CompletionCommand extends Subcommand {
    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        CommandLine everything = Commands.addTo(new CommandLine(new RootCommand()), List.of());
        spellChoicesInLowerCase(everything);
        console.print(AutoComplete.bash(everything.getCommandName(), everything));
        return Cli.DONE;
    }

    /** Picocli would offer the names of an enum's constants. */
    private static void spellChoicesInLowerCase(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        for (OptionSpec option : List.copyOf(spec.options())) {
            if (option.type().isEnum()) {
                List<String> choices = new ArrayList<>();
                option.completionCandidates().forEach(name -> choices.add(name.toLowerCase(Locale.ROOT)));
                spec.remove(option)
                        .addOption(
                                option.toBuilder().completionCandidates(choices).build());
            }
        }
        command.getSubcommands().values().forEach(CompletionCommand::spellChoicesInLowerCase);
    }
}
