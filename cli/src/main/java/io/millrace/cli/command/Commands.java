package io.millrace.cli.command;

import io.millrace.jobs.WarmUp;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.HelpCommand;

/** The commands, by name. */
final class Commands {
    private static final List<String> NAMES = List.of(
            "join",
            "aggregate",
            "sql",
            "sort",
            "top",
            "dedup",
            "convert",
            "wordcount",
            "histogram",
            "schema",
            "optimize",
            "vacuum",
            "run",
            "combiner",
            "profile",
            "serve",
            "cache",
            "completion",
            "history",
            "advise");

    private Commands() {}

    /** Returns an object, because the JVM would load every command to verify that it is a {@link Subcommand}. */
    private static Object create(String name) {
        return switch (name) {
            case "join" -> new JoinCommand();
            case "aggregate" -> new AggregateCommand();
            case "sql" -> new SqlCommand();
            case "sort" -> new SortCommand();
            case "top" -> new TopCommand();
            case "dedup" -> new DedupCommand();
            case "convert" -> new ConvertCommand();
            case "wordcount" -> new WordCountCommand();
            case "histogram" -> new HistogramCommand();
            case "schema" -> new SchemaCommand();
            case "optimize" -> new OptimizeCommand();
            case "vacuum" -> new VacuumCommand();
            case "run" -> new RunCommand();
            case "combiner" -> new CombinerCommand();
            case "profile" -> new ProfileCommand();
            case "serve" -> new ServeCommand();
            case "cache" -> new CacheCommand();
            case "completion" -> new CompletionCommand();
            case "history" -> new HistoryCommand();
            case "advise" -> new AdviseCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    /** Starts loading the planner that the command needs. Copying whole rows needs none. */
    static void warmUp(List<String> args) {
        // What follows a jar is its own, and may well be the word "wordcount" or "sort".
        switch (firstNamedIn(args)) {
            case "join", "aggregate", "sort", "top", "dedup", "wordcount", "histogram" -> WarmUp.TEMPLATES.start();
            case "sql", "serve" -> WarmUp.QUERIES.start();
            case "convert", "schema", "optimize" -> {
                if (hasExpressions(args)) {
                    WarmUp.TEMPLATES.start();
                }
            }
            default -> {}
        }
    }

    private static boolean hasExpressions(List<String> args) {
        for (String arg : args) {
            if (arg.startsWith("--where") || arg.startsWith("--select") || arg.startsWith("--replace-where")) {
                return true;
            }
        }
        return false;
    }

    /** Empty if there is none. */
    private static String firstNamedIn(List<String> args) {
        for (String arg : args) {
            if (NAMES.contains(arg)) {
                return arg;
            }
        }
        return "";
    }

    /** Adds the commands that the arguments may name, or else all. Reading a command's annotations takes milliseconds. */
    static CommandLine addTo(CommandLine root, List<String> args) {
        boolean needsAll = firstNamedIn(args).isEmpty();
        for (String name : NAMES) {
            if (needsAll || args.contains(name)) {
                root.addSubcommand(name, create(name));
            }
        }
        return root.addSubcommand(new HelpCommand());
    }
}
