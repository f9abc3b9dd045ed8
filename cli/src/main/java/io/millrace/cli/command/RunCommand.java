package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.cli.console.ReportFile;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.history.History;
import io.millrace.jobs.RetryGuard;
import io.millrace.tuning.Profile;
import io.millrace.tuning.run.JarRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "millrace run [OPTION]... JAR [MAIN] [ARG]...",
        description = "Run a MapReduce jar unchanged, and tune each job that it submits.",
        footer = {
            "  millrace run hadoop-mapreduce-examples.jar wordcount books counts",
            "  millrace run --profile shuffle-heavy --report run.json etl.jar com.example.Sessions in out",
            "%nThe exit status is the program's own, or 2 if the profile does not fit one of its jobs."
        })
final class RunCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "JAR",
            hideParamSyntax = true,
            parameterConsumer = AllTheRest.class,
            description =
                    "The program. What follows is its own: the main class, unless the manifest names it, and the arguments.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--profile", paramLabel = "NAME|FILE", description = "The tuning profile; auto by default.")
    private String profile = Profile.AUTO.name();

    @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "Added to the run record and the YARN tags.")
    private Map<String, String> tags = new LinkedHashMap<>();

    @Option(names = "--report", paramLabel = "FILE", description = "Write the run record to a local file, as JSON.")
    private @Nullable String report;

    @Override
    int run(Supplier<Configuration> conf, Console console) {
        String jar = words.get(0);
        ReportFile reportFile = report == null ? null : ReportFile.check(report, List.of(jar));
        try (JarRun program = new JarRun(jar, words.subList(1, words.size()), tags, console::say)) {
            return runAndRecord(program, reportFile, conf, console);
        }
    }

    private int runAndRecord(
            JarRun program, @Nullable ReportFile reportFile, Supplier<Configuration> conf, Console console) {
        AtomicReference<Configuration> site = new AtomicReference<>();
        JarRun.Outcome outcome;
        try (RetryGuard guard = new RetryGuard(words, console::say)) {
            outcome = program.execute(() -> {
                Configuration given = conf.get();
                History.check(given);
                site.set(given);
                Profile loaded = Profile.of(profile, given);
                JarRun.Options options = new JarRun.Options(loaded, global.given(), History.earlierRuns(given));
                guard.begin(given, options.given());
                HadoopLog.showProgram(global.verbose);
                return options;
            });
        }
        // Without a configuration nothing has run, and there is no telling where the history is.
        Configuration loaded = site.get();
        RunRecord record = loaded == null ? outcome.record() : History.record(loaded, outcome.record(), console::warn);
        recorded(record);
        int status = outcome.exitStatus();
        if (reportFile != null) {
            try {
                reportFile.write(record);
            } catch (MillraceException e) {
                console.say(e.detail());
                status = status == Cli.DONE ? Cli.FAILED : status;
            }
        }
        if (outcome.failure() != null) {
            throw outcome.failure();
        }
        return status;
    }

    /** Leaves the program its own options, even those that we have too. */
    static final class AllTheRest implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        public void consumeParameters(Stack<String> rest, ArgSpec parameter, CommandSpec command) {
            List<String> words = new ArrayList<>(rest);
            Collections.reverse(words);
            rest.clear();
            parameter.setValue(words);
        }
    }
}
