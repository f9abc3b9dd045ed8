package io.millrace.cli.command;

import static java.util.Objects.requireNonNull;

import io.millrace.cli.console.Console;
import io.millrace.cli.console.Progress;
import io.millrace.cli.console.ReportFile;
import io.millrace.cli.console.ResultPrinter;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.jobs.Template;
import io.millrace.tuning.Profile;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that all templates share, and the running of one. */
abstract class TemplateCommand extends InputCommand {
    @Option(names = "--where", paramLabel = "EXPR", description = "Keep the rows for which this is true.")
    private @Nullable String where;

    @Option(names = "--select", paramLabel = "EXPRS", description = "The columns to compute, as in 'a, b + 1 as c'.")
    private @Nullable String select;

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Option(names = "--reducers", paramLabel = "N", description = "Use this many reducers.")
    private @Nullable Integer reducers;

    @Option(
            names = "--split-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "The input of one map, such as 64k or 256m.")
    private @Nullable Long splitSizeBytes;

    @Option(names = "--profile", paramLabel = "NAME|FILE", description = "The tuning profile: auto by default.")
    private @Nullable String profile;

    @Option(names = "--name", paramLabel = "NAME", description = "The name of the YARN jobs.")
    private @Nullable String name;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "The YARN queue.")
    private @Nullable String queue;

    @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "Added to the run record and the YARN tags.")
    private Map<String, String> tags = new LinkedHashMap<>();

    @Option(names = "--explain", description = "Print the stages and each decision with its reason; run nothing.")
    private boolean explain;

    @Option(names = "--report", paramLabel = "FILE", description = "Write the run record to a local file, as JSON.")
    private @Nullable String report;

    @Spec
    private @Nullable CommandSpec spec;

    private final List<RunRecord> reported = new ArrayList<>();
    private @Nullable Configuration settings;

    abstract List<String> inputs();

    /** The template, with the options that only this command has. */
    abstract Template<?> template(Configuration conf);

    /** Whether the command is to make several runs, whose report is then an array. */
    boolean runsSeveral() {
        return false;
    }

    boolean printsResult() {
        return output.toStdout();
    }

    /** A reader may leave early, as head does. That ends the run, unless its record is still wanted. */
    @Override
    final boolean outlivesReader() {
        return report != null && !explain;
    }

    void summarize(RunRecord record, Progress progress, Console console) {
        progress.summarize(record);
    }

    @Override
    void read(Supplier<Configuration> conf, Console console) throws IOException {
        Progress progress = new Progress(console, System::nanoTime, () -> {
            if (!runsSeveral()) {
                ColdStart.hint(CompilerHints.Excluded.EVERYTHING);
            }
        });
        if (explain) {
            console.print(configured(conf).listener(progress).explain());
            return;
        }
        ReportFile reportFile = report == null ? null : ReportFile.check(report, inputs());
        Instant started = Instant.now();
        RunRecord record;
        try {
            Template<?> template = configured(conf).listener(progress);
            record = printsResult()
                    ? template.run(new ResultPrinter(console, output.format(), outlivesReader()))
                    : template.run();
        } catch (RuntimeException | Error e) {
            MillraceException failure = secrets().scrub(MillraceException.from(e));
            RunRecord failed = progress.record().orElseGet(() -> neverStarted(started, failure));
            recorded(failed);
            if (reportFile != null) {
                reportFailure(reportFile, failed, console);
            }
            throw failure;
        }
        recorded(record);
        record.decisions().stream()
                .filter(decision -> decision.setting().equals(Template.ALREADY_COMMITTED))
                .findFirst()
                .ifPresentOrElse(
                        skipped -> console.say(skipped.reason() + " Nothing was written."),
                        () -> summarize(record, progress, console));
        if (reportFile != null) {
            report(reportFile, record);
        }
    }

    private Template<?> configured(Supplier<Configuration> conf) {
        Configuration loaded = conf.get();
        settings = loaded;
        Template<?> template = template(loaded);
        ifGiven(profile, given -> template.profile(Profile.of(given, loaded)));
        ifGiven(where, template::where);
        ifGiven(select, template::select);
        reading.applyTo(template);
        output.applyTo(template, requireNonNull(spec));
        ifGiven(reducers, template::reducers);
        ifGiven(splitSizeBytes, template::splitSize);
        ifGiven(name, template::name);
        ifGiven(queue, template::queue);
        tags.forEach(template::tag);
        return template;
    }

    private Secrets secrets() {
        return Secrets.of(settings == null ? new Configuration(false) : settings);
    }

    private void report(ReportFile file, RunRecord record) {
        reported.add(record);
        file.write(reported, runsSeveral());
    }

    /** The run's own failure decides the exit status, even if the report fails as well. */
    private void reportFailure(ReportFile file, RunRecord record, Console console) {
        try {
            report(file, record);
        } catch (MillraceException e) {
            console.say(e.detail());
        }
    }

    /** Stands in for the record of a run that was refused, so that an earlier report is not taken for this one. */
    private RunRecord neverStarted(Instant started, MillraceException failure) {
        Map<String, String> shownTags = new LinkedHashMap<>(tags);
        shownTags.replaceAll(secrets()::value);
        return new RunRecord(
                RunRecord.newId(started),
                name == null ? "millrace " + requireNonNull(spec).name() : name,
                failure.code() == ErrorCode.INTERRUPTED ? RunRecord.Status.KILLED : RunRecord.Status.FAILED,
                started,
                Duration.between(started, Instant.now()).toMillis(),
                shownTags,
                null,
                0,
                0,
                List.of(),
                List.of(),
                List.of(),
                failure.getMessage(),
                System.getProperty("user.name"),
                null);
    }
}
