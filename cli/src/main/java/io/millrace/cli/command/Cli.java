package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.console.Console;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.jobs.WarmUp;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Turns arguments into a command, and its outcome into an exit status. */
public final class Cli {
    static final int DONE = 0;
    static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int BAD_DATA = 3;

    private Cli() {}

    public static void main(String[] args) {
        // Before the planner starts loading, which logs.
        HadoopLog.show(false);
        Supplier<Configuration> site = warmUp(List.of(args));
        // Spares picocli from loading the classes of converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // And from searching the classpath for Groovy.
        System.setProperty("picocli.disable.closures", "true");
        Termination termination = new Termination();
        if (OozieConfiguration.isUnderOozie()) {
            runAsOozieAction(termination, args);
        } else {
            termination.exit(
                    run(Console.system(), site, termination::watch, args).status());
        }
    }

    /** Starts loading what the command needs. Returns the source of the site's configuration. */
    private static Supplier<Configuration> warmUp(List<String> args) {
        Commands command = Commands.firstNamedIn(args);
        boolean isTemplate = command != null && command.isTemplate();
        WarmUp planner = command == null ? null : command.planner(args);
        ColdStart.hint(isTemplate ? CompilerHints.Excluded.START_AND_PLANNING : CompilerHints.Excluded.START);
        // Oozie's action has settings that Hadoop must not start without.
        if (ColdStart.applies() && isTemplate && !OozieConfiguration.isUnderOozie()) {
            return ColdStart.begin(planner)::site;
        }
        if (planner != null) {
            planner.start();
        }
        return Cli::site;
    }

    /** Unlike a plain Configuration, this reads the site's files at once, MapReduce's and YARN's included. */
    private static Configuration site() {
        return new JobConf();
    }

    /** Oozie's launcher calls {@code main} in its own JVM, and goes on afterwards. */
    private static void runAsOozieAction(Termination termination, String[] args) {
        Console console = Console.system();
        Ending ending;
        int status;
        try (OozieExitTrap trap = OozieExitTrap.set()) {
            OozieConfiguration.install();
            ending = run(console, Cli::site, termination::watch, args);
            status = trap.statusOr(ending.status());
            if (ending.record() != null) {
                OozieOutput.write(ending.record());
            }
        } catch (IOException | RuntimeException e) {
            ending = fail(MillraceException.from(e), null, false, console);
            status = ending.status();
        }
        HadoopLog.show(true);
        MillraceException failure = ending.failure();
        try {
            termination.exit(status);
        } catch (SecurityException trapped) {
            // Oozie makes a status the error code. Of an exception it shows the message, and it may then retry.
            if (status != DONE && (status != FAILED || failure == null)) {
                throw trapped;
            }
        }
        // Also after a signal, since the launcher takes a return for success.
        if (status != DONE) {
            throw failure == null
                    ? new MillraceException(ErrorCode.INTERRUPTED, "The action was stopped.")
                    : new MillraceException(failure.code(), failure.detail());
        }
    }

    /** Runs a command line. {@code beforeWork} is called once Hadoop's log is set up and its configuration has loaded. */
    static int execute(Console console, Runnable beforeWork, String... args) {
        return run(console, Cli::site, beforeWork, args).status();
    }

    private static Ending run(Console console, Supplier<Configuration> site, Runnable beforeWork, String[] args) {
        RootCommand root = new RootCommand();
        Subcommand command = null;
        boolean verbose = false;
        AtomicReference<@Nullable Configuration> loaded = new AtomicReference<>();
        try {
            checkDecoded(args);
            CommandLine parser = parser(root, args);
            ParseResult parsed = parser.parseArgs(args);
            HelpLayout.applyTo(parser);
            if (printHelp(parser, parsed, console)) {
                return new Ending(DONE);
            }
            if (!parsed.hasSubcommand()) {
                console.say(parser.getUsageMessage(Ansi.OFF).stripTrailing());
                return new Ending(WRONG_USAGE);
            }
            // A command may have commands of its own, as in "profile show". The innermost one runs.
            List<CommandLine> commands = parsed.asCommandLineList();
            command = commands.get(commands.size() - 1).getCommand();
            GlobalOptions options = command.global;
            for (int outer = commands.size() - 2; outer > 0; outer--) {
                options.precededBy(commands.get(outer).<Subcommand>getCommand().global);
            }
            options.precededBy(root.global);
            verbose = options.verbose;
            HadoopLog.show(verbose);
            int status = command.run(
                    () -> {
                        Configuration conf = options.appliedTo(site);
                        loaded.set(conf);
                        beforeWork.run();
                        return conf;
                    },
                    console);
            return new Ending(status, command.record().orElse(null), null);
        } catch (ParameterException e) {
            console.say(UsageErrors.describe(e));
            return new Ending(WRONG_USAGE);
        } catch (IOException | RuntimeException | Error e) {
            RunRecord record = command == null ? null : command.record().orElse(null);
            if (console.isAbandoned() && (command == null || !command.outlivesReader())) {
                return new Ending(DONE);
            }
            MillraceException failure = withoutSecrets(MillraceException.from(e), loaded.get());
            Ending ending = fail(failure, record, verbose, console);
            if (command != null) {
                command.hint(failure).ifPresent(console::say);
            }
            return ending;
        }
    }

    private static MillraceException withoutSecrets(MillraceException failure, @Nullable Configuration conf) {
        try {
            return conf == null ? failure : Secrets.of(conf).scrub(failure);
        } catch (MillraceException cannotTellSecrets) {
            return cannotTellSecrets;
        }
    }

    static CommandLine parser(RootCommand root, String[] args) {
        CommandLine parser = Commands.addTo(new CommandLine(root), List.of(args))
                .setExpandAtFiles(false)
                // An expression such as -height starts like an option; Converters.text catches a forgotten value.
                .setAllowOptionsAsOptionParameters(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26);
        Converters.register(parser);
        return parser;
    }

    private static boolean printHelp(CommandLine parser, ParseResult parsed, Console console) throws IOException {
        StringWriter help = new StringWriter();
        parser.setOut(new PrintWriter(help, true)).setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF));
        if (CommandLine.executeHelpRequest(parsed) == null) {
            return false;
        }
        console.print(help.toString());
        return true;
    }

    /** Java decodes arguments by the locale. A literal that lost its accents would silently match other rows. */
    private static void checkDecoded(String[] args) {
        for (String arg : args) {
            if (arg.indexOf('\uFFFD') >= 0 && !UTF_8.name().equals(System.getProperty("native.encoding"))) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "The argument \"" + arg + "\" has characters that this locale cannot express. Set"
                                + " LC_ALL=C.UTF-8.");
            }
        }
    }

    private static Ending fail(
            MillraceException failure, @Nullable RunRecord record, boolean verbose, Console console) {
        if (verbose) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace, true));
            console.say(trace.toString().replace("\t", "    ").stripTrailing());
        }
        console.say(failure.code() + ": " + failure.detail());
        int status = switch (failure.code().kind()) {
            case USAGE -> WRONG_USAGE;
            case DATA -> BAD_DATA;
            case RESOURCES, BUG -> FAILED;
        };
        return new Ending(status, record, failure);
    }

    private record Ending(
            int status,
            @Nullable RunRecord record,
            @Nullable MillraceException failure) {
        Ending(int status) {
            this(status, null, null);
        }
    }
}
