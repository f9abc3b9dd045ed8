package io.millrace.cli.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.HelpCommand;

/** The commands, by name. */
final class Commands {
    private static final Map<String, Supplier<Subcommand>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("join", JoinCommand::new);
        ALL.put("aggregate", AggregateCommand::new);
        ALL.put("sql", SqlCommand::new);
        ALL.put("sort", SortCommand::new);
        ALL.put("top", TopCommand::new);
        ALL.put("dedup", DedupCommand::new);
        ALL.put("convert", ConvertCommand::new);
        ALL.put("wordcount", WordCountCommand::new);
        ALL.put("histogram", HistogramCommand::new);
        ALL.put("schema", SchemaCommand::new);
        ALL.put("optimize", OptimizeCommand::new);
        ALL.put("vacuum", VacuumCommand::new);
        ALL.put("run", RunCommand::new);
        ALL.put("combiner", CombinerCommand::new);
        ALL.put("profile", ProfileCommand::new);
        ALL.put("serve", ServeCommand::new);
        ALL.put("cache", CacheCommand::new);
        ALL.put("completion", CompletionCommand::new);
        ALL.put("history", HistoryCommand::new);
        ALL.put("advise", AdviseCommand::new);
    }

    private Commands() {}

    /** Copying whole rows needs no SQL, and loading the planner would only take a core from the copy. */
    static boolean needsPlanner(List<String> args) {
        boolean copies = (args.contains("convert")
                        || args.contains("schema")
                        || args.contains("optimize")
                        || args.contains("vacuum"))
                && args.stream()
                        .noneMatch(arg -> arg.startsWith("--where")
                                || arg.startsWith("--select")
                                || arg.startsWith("--replace-where"));
        // What follows a jar is its own, and may well be the word "wordcount" or "sort".
        boolean runsJar = args.stream()
                .filter(ALL::containsKey)
                .limit(1)
                .anyMatch(Set.of("run", "combiner", "history", "advise")::contains);
        return anyNamedIn(args) && !copies && !runsJar;
    }

    static boolean runsQueries(List<String> args) {
        return args.contains("sql") || args.contains("serve");
    }

    private static boolean anyNamedIn(List<String> args) {
        return args.stream().anyMatch(ALL::containsKey);
    }

    /** Adds the commands that the arguments may name, or else all. Reading a command's annotations takes milliseconds. */
    static CommandLine addTo(CommandLine root, List<String> args) {
        boolean needsAll = !anyNamedIn(args);
        ALL.forEach((name, command) -> {
            if (needsAll || args.contains(name)) {
                root.addSubcommand(name, command.get());
            }
        });
        return root.addSubcommand(new HelpCommand());
    }
}
