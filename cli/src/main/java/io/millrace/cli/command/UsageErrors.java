package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line that cannot be parsed. */
final class UsageErrors {
    /** What other tools call our commands and options. */
    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            Map.entry("head", "convert"),
            Map.entry("cat", "convert"),
            Map.entry("describe", "schema"),
            Map.entry("query", "sql"),
            Map.entry("distinct", "dedup"),
            Map.entry("--group-by", "--by"),
            Map.entry("--order-by", "--by"),
            Map.entry("--filter", "--where"),
            Map.entry("--columns", "--select"),
            Map.entry("--sep", "--delimiter"),
            Map.entry("--compression", "--codec"),
            Map.entry("--out", "--output"),
            Map.entry("--overwrite", "--mode"),
            Map.entry("--append", "--mode"),
            Map.entry("--dry-run", "--explain"),
            Map.entry("-n", "--limit"));

    private UsageErrors() {}

    static String describe(ParameterException error) {
        CommandSpec command = error.getCommandLine().getCommandSpec();
        return ErrorCode.INVALID_OPTION + ": " + problem(error, command) + "\nSee \"" + command.qualifiedName()
                + " --help\".";
    }

    private static String problem(ParameterException error, CommandSpec command) {
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return unexpected(unmatched.getUnmatched().get(0), command);
        }
        // Picocli doubles this word where a value is not KEY=VALUE.
        String message = String.valueOf(error.getMessage()).replace("option option ", "option ");
        if (error instanceof MissingParameterException missing) {
            return message
                    + missing.getMissing().stream()
                            .map(argument ->
                                    "\n  " + argument.paramLabel() + ": " + String.join(" ", argument.description()))
                            .collect(Collectors.joining());
        }
        return message;
    }

    private static String unexpected(String word, CommandSpec command) {
        if (word.startsWith("-")) {
            String option = word.split("=", 2)[0];
            return command.qualifiedName() + " has no option " + option + "."
                    + suggestion(option, command.optionsMap().keySet());
        }
        if (!command.subcommands().isEmpty()) {
            return command.qualifiedName() + " has no command \"" + word + "\"."
                    + suggestion(word, command.subcommands().keySet());
        }
        return "The argument \"" + word + "\" is one too many. Put a value that has spaces in quotes"
                + (command.findOption("--table") == null ? "." : ", and name an input with --table NAME=PATH.");
    }

    private static String suggestion(String word, Collection<String> known) {
        return Optional.ofNullable(SYNONYMS.get(word))
                .filter(known::contains)
                .flatMap(synonym -> Spelling.didYouMean(synonym, List.of(synonym)))
                .or(() -> Spelling.didYouMean(word, known))
                .orElse("");
    }
}
