package io.millrace.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The part of a command line that decides its result, spelt the same whatever the order of the options. */
final class ResultArguments {
    /** A retry may well be given more memory, another queue or another report. */
    private static final Set<String> INCIDENTAL = Set.of(
            "--output",
            "--run-id",
            "--report",
            "--name",
            "--queue",
            "--tag",
            "--profile",
            "--reducers",
            "--split-size",
            "--strategy",
            "--explain",
            "--verbose",
            "-D",
            "--conf",
            "-fs",
            "-jt",
            "-files",
            "-libjars",
            "-archives");

    private ResultArguments() {}

    static String of(CommandSpec command) {
        Map<String, List<String>> given = new TreeMap<>();
        for (ArgSpec argument : command.args()) {
            String name = argument instanceof OptionSpec option ? option.longestName() : "";
            if (!INCIDENTAL.contains(name)) {
                // With their lengths, no two lists of values read alike.
                argument.originalStringValues()
                        .forEach(value -> given.computeIfAbsent(name, key -> new ArrayList<>())
                                .add(value.length() + ":" + value));
            }
        }
        return command.name() + given;
    }
}
