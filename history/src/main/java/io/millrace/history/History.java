package io.millrace.history;

import static java.util.Objects.requireNonNull;

import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.MillraceHome;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.tuning.EarlierRuns;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The folder of run records, local or on HDFS. Each run has two files of its own, so writers never meet: its whole record
 * in {@code _records}, and then its summary, which lists it. The summaries make the folder a JSON Lines table.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class History {

    /** The setting that moves the folder from under {@code MILLRACE_HOME}. */
    public static final String DIR_KEY = "millrace.history.dir";

    /** The setting that says how much of a run is stored. */
    public static final String KEEP_KEY = "millrace.history.keep";

    /**
     * All keys of the history.
     *
     * @hidden
     */
    public static final List<String> SETTINGS = List.of(DIR_KEY, KEEP_KEY);

    private static final String RECORDS = "_records";
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][\\w-]{0,199}");

    /** Hadoop's client tries for many minutes to reach a file system that is away. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration LOOK_UP_PATIENCE = Duration.ofSeconds(2);

    private final Configuration conf;
    private final PrivateFolder folder;
    private final Keep keep;
    private final Consumer<String> warn;

    private History(Configuration conf, Consumer<String> warn) throws IOException {
        this.conf = conf;
        this.keep = Keep.of(conf);
        this.folder = new PrivateFolder(location(conf), RECORDS, conf);
        this.warn = warn;
    }

    /** Creates nothing. {@code warn} hears of files that are passed over. */
    public static History open(Configuration conf, Consumer<String> warn) throws IOException {
        return new History(conf, warn);
    }

    /**
     * Refuses settings of the history that make no sense.
     *
     * @hidden
     */
    public static void check(Configuration conf) {
        Keep.of(conf);
        location(conf);
    }

    /**
     * Stores the record of a run that has just ended. It works on an interrupted thread, and never throws: a failure is a
     * warning.
     *
     * @return the record with all its values, and with YARN's attempts where those were worth the wait
     * @hidden
     */
    public static RunRecord record(Configuration conf, RunRecord run, Consumer<String> warn) {
        AtomicReference<RunRecord> fullest = new AtomicReference<>(run);
        FutureTask<Boolean> storing = new FutureTask<>(() -> {
            JobFiles jobFiles = new JobFiles(conf);
            fullest.set(jobFiles.completeEventful(run));
            return open(conf, unread -> {}).add(requireNonNull(fullest.get()));
        });
        boolean interrupted = Thread.interrupted();
        startDaemon(storing);
        try {
            storing.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (TimeoutException e) {
            warn.accept(unrecorded("Its file system did not answer in " + PATIENCE.toSeconds() + " s."));
        } catch (ExecutionException e) {
            warn.accept(unrecorded(MillraceException.from(e).detail()));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return requireNonNull(fullest.get());
    }

    /**
     * For {@code auto} to learn from. A history that is away, slow or damaged knows of no earlier run.
     *
     * @hidden
     */
    public static EarlierRuns earlierRuns(Configuration conf) {
        return signature -> {
            FutureTask<EarlierRuns.Earlier> lookUp =
                    new FutureTask<>(() -> open(conf, unread -> {}).latest(signature));
            startDaemon(lookUp);
            try {
                return Optional.of(lookUp.get(LOOK_UP_PATIENCE.toSeconds(), TimeUnit.SECONDS));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return Optional.empty();
            } catch (ExecutionException | TimeoutException unknown) {
                return Optional.empty();
            }
        };
    }

    /**
     * Loads what {@link #record} needs, and touches no file.
     *
     * @hidden
     */
    public static void warmUp() {
        RunRecord.Status status = RunRecord.Status.SUCCEEDED;
        List<Decision> decisions = List.of(new Decision("", "", ""));
        RunRecord run = new RunRecord(
                "",
                "",
                status,
                Instant.EPOCH,
                0,
                Map.of(),
                null,
                0,
                0,
                List.of(),
                decisions,
                List.of(),
                null,
                "",
                null);
        try {
            RunJson.writeLines(List.of(run, RunSummary.of(run)), OutputStream.nullOutputStream());
        } catch (IOException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private EarlierRuns.Earlier latest(String signature) throws IOException {
        LatestJobs jobs = new LatestJobs(folder, RECORDS);
        LatestJobs.Place place = jobs.find(signature);
        Optional<String> refused = jobs.refusedRun(signature);
        RunRecord run = read(place.runId(), Set.of("attempts", "decisions"));
        return new EarlierRuns.Earlier(
                run.id(),
                run.stages().get(place.stage()),
                refused.isPresent() && folder.has(recordFile(refused.get())));
    }

    private static void startDaemon(Runnable work) {
        Thread thread = new Thread(work, "millrace-history");
        thread.setDaemon(true);
        thread.start();
    }

    private static String unrecorded(String reason) {
        return "The run is not in the history (" + DIR_KEY + " moves it). " + reason;
    }

    private static Path location(Configuration conf) {
        String given = conf.getTrimmed(DIR_KEY, "");
        if (given.isEmpty()) {
            return new Path(MillraceHome.path().resolve("history").toUri());
        }
        try {
            return new Path(given);
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, DIR_KEY + " is \"" + given + "\", which is not a Hadoop path.", e);
        }
    }

    /** The folder, which templates can read as a table of {@link RunSummary} rows. */
    public Path path() {
        return folder.path();
    }

    /** Stores a record, in place of any with its id. False if the settings say to keep nothing. */
    public boolean add(RunRecord run) throws IOException {
        if (keep == Keep.NOTHING) {
            return false;
        }
        if (!ID.matcher(run.id()).matches()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "A run's id has letters, digits, - and _ only, unlike \"" + run.id() + "\".");
        }
        RunRecord kept = keep == Keep.ALL ? run : WithoutValues.of(run);
        folder.write(recordFile(run.id()), out -> RunJson.writeLines(List.of(kept), out));
        folder.write(run.id() + SummaryIndex.SUFFIX, out -> RunJson.writeLines(List.of(RunSummary.of(kept)), out));
        new LatestJobs(folder, RECORDS).add(kept);
        return true;
    }

    /** All runs, the latest first. */
    public List<RunSummary> list() throws IOException {
        List<RunSummary> runs = new SummaryIndex(folder, warn).read();
        runs.sort(Comparator.comparing(RunSummary::started)
                .thenComparing(RunSummary::id)
                .reversed());
        return runs;
    }

    /** The record as it is stored. */
    public RunRecord read(String id) throws IOException {
        return read(id, Set.of());
    }

    /** The plans of those runs that have one. */
    public List<PlanFacts> plans(List<RunSummary> runs) {
        List<String> ids = runs.stream().map(RunSummary::id).toList();
        return ManyFiles.read(
                        ids,
                        id -> Optional.ofNullable(
                                read(id, Set.of("stages", "decisions")).plan()),
                        warn)
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /**
     * The run that a user means, with all that Hadoop's history files still say of its jobs.
     *
     * @param reference a run's id or its beginning, {@code last}, a job's or an application's id, a {@code .jhist} file,
     *     or a local {@code .json} file that {@code --report} wrote
     */
    public RunRecord find(String reference) throws IOException {
        if (reference.endsWith(JobHistoryFile.SUFFIX)) {
            return JobHistoryFile.read(new Path(reference), conf, warn);
        }
        JobFiles jobFiles = new JobFiles(conf);
        if (reference.endsWith(".json")) {
            return jobFiles.complete(readReport(reference), warn);
        }
        if (ID.matcher(reference).matches() && folder.has(recordFile(reference))) {
            return jobFiles.complete(read(reference), warn);
        }
        String jobId = reference.replaceFirst("^application_", "job_");
        List<RunSummary> matches = reference.equals("last")
                ? list().stream().limit(1).toList()
                : list().stream()
                        .filter(run ->
                                run.id().startsWith(reference) || run.jobs().contains(jobId))
                        .toList();
        if (matches.size() > 1) {
            throw new MillraceException(
                    ErrorCode.UNKNOWN_RUN,
                    "\"" + reference + "\" fits " + matches.size() + " runs. Give more of the id.");
        }
        if (matches.size() == 1) {
            return jobFiles.complete(read(matches.get(0).id()), warn);
        }
        return jobFiles.read(jobId, warn)
                .orElseThrow(() -> new MillraceException(
                        ErrorCode.UNKNOWN_RUN,
                        "There is no run \"" + reference + "\" in " + path() + ". See \"millrace history list\"."));
    }

    private static RunRecord readReport(String file) throws IOException {
        if (!new File(file).isFile()) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND, "There is no local file " + file + ". Name one that --report wrote.");
        }
        try (InputStream in = new FileInputStream(file)) {
            return RunJson.read(in, file);
        }
    }

    private RunRecord read(String id, Set<String> unwanted) throws IOException {
        try (InputStream in = folder.open(recordFile(id))) {
            return RunJson.readOne(in, path() + "/" + recordFile(id), RunRecord.class, unwanted);
        }
    }

    private static String recordFile(String id) {
        return RECORDS + "/" + id + ".json";
    }
}
