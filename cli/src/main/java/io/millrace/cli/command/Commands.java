package io.millrace.cli.command;

import io.millrace.jobs.WarmUp;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.HelpCommand;

/** The commands, in the order of the help. */
enum Commands {
    JOIN,
    AGGREGATE,
    SQL,
    SORT,
    TOP,
    DEDUP,
    CONVERT,
    WORDCOUNT,
    HISTOGRAM,
    SCHEMA,
    OPTIMIZE,
    VACUUM,
    RUN,
    COMBINER,
    PROFILE,
    SERVE,
    CACHE,
    COMPLETION,
    HISTORY,
    ADVISE;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** Returns an object, because the JVM would load every command to verify that it is a {@link Subcommand}. */
    private Object create() {
        return switch (this) {
            case JOIN -> new JoinCommand();
            case AGGREGATE -> new AggregateCommand();
            case SQL -> new SqlCommand();
            case SORT -> new SortCommand();
            case TOP -> new TopCommand();
            case DEDUP -> new DedupCommand();
            case CONVERT -> new ConvertCommand();
            case WORDCOUNT -> new WordCountCommand();
            case HISTOGRAM -> new HistogramCommand();
            case SCHEMA -> new SchemaCommand();
            case OPTIMIZE -> new OptimizeCommand();
            case VACUUM -> new VacuumCommand();
            case RUN -> new RunCommand();
            case COMBINER -> new CombinerCommand();
            case PROFILE -> new ProfileCommand();
            case SERVE -> new ServeCommand();
            case CACHE -> new CacheCommand();
            case COMPLETION -> new CompletionCommand();
            case HISTORY -> new HistoryCommand();
            case ADVISE -> new AdviseCommand();
        };
    }

    /** Whether the command reads tables, and then ends. */
    boolean isTemplate() {
        return switch (this) {
            case JOIN, AGGREGATE, SQL, SORT, TOP, DEDUP, CONVERT, WORDCOUNT, HISTOGRAM, SCHEMA, OPTIMIZE -> true;
            default -> false;
        };
    }

    /** The planner that the command needs. Copying whole rows needs none. */
    @Nullable
    WarmUp planner(List<String> args) {
        return switch (this) {
            case SQL, SERVE -> WarmUp.QUERIES;
            case CONVERT, SCHEMA, OPTIMIZE -> hasExpressions(args) ? WarmUp.TEMPLATES : null;
            default -> isTemplate() ? WarmUp.TEMPLATES : null;
        };
    }

    private static boolean hasExpressions(List<String> args) {
        for (String arg : args) {
            if (arg.startsWith("--where") || arg.startsWith("--select") || arg.startsWith("--replace-where")) {
                return true;
            }
        }
        return false;
    }

    /** Only the first counts: what follows a jar is its own, and may well be the word "wordcount" or "sort". */
    static @Nullable Commands firstNamedIn(List<String> args) {
        for (String arg : args) {
            for (Commands command : values()) {
                if (command.word.equals(arg)) {
                    return command;
                }
            }
        }
        return null;
    }

    /** Adds the commands that the arguments may name, or else all. Reading a command's annotations takes milliseconds. */
    static CommandLine addTo(CommandLine root, List<String> args) {
        boolean needsAll = firstNamedIn(args) == null;
        for (Commands command : values()) {
            if (needsAll || args.contains(command.word)) {
                root.addSubcommand(command.word, command.create());
            }
        }
        return root.addSubcommand(new HelpCommand());
    }
}
