package io.millrace.history;

import static java.util.Objects.requireNonNull;

import io.millrace.core.JobSetup;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Finds a YARN job's history file from its id, and adds what only that file knows to a run's record. */
final class JobFiles {
    private static final Pattern YARN_JOB = Pattern.compile("job_\\d+_(\\d{1,9})");
    private static final List<String> MISHAPS =
            List.of("NUM_FAILED_MAPS", "NUM_FAILED_REDUCES", "NUM_KILLED_MAPS", "NUM_KILLED_REDUCES");

    /** Beside this, the half second that Hadoop's parser takes to start is nothing. */
    private static final Duration LONG_RUN = Duration.ofMinutes(1);

    private static final int JOBS_PER_DONE_FOLDER = 1000;

    private final Configuration conf;

    JobFiles(Configuration conf) {
        this.conf = conf;
    }

    /** Completes a run that was long, failed, or lost attempts. Others can wait until somebody looks at them. */
    RunRecord completeEventful(RunRecord run) {
        boolean eventful = run.millis() >= LONG_RUN.toMillis()
                || run.status() == RunRecord.Status.FAILED
                || run.stages().stream().anyMatch(JobFiles::lostAttempts);
        return eventful ? complete(run, unread -> {}) : run;
    }

    /** An attempt that is still being killed when its job ends is counted only as launched. */
    private static boolean lostAttempts(RunRecord.Stage stage) {
        long launched = stage.counter("TOTAL_LAUNCHED_MAPS") + stage.counter("TOTAL_LAUNCHED_REDUCES");
        return launched > stage.tasks().size() || MISHAPS.stream().anyMatch(mishap -> stage.counter(mishap) > 0);
    }

    /** Stages whose files are gone stay as they are. */
    RunRecord complete(RunRecord run, Consumer<String> warn) {
        RunRecord completed = run;
        for (RunRecord.Stage stage : run.stages()) {
            if (!isComplete(stage)) {
                try {
                    Optional<RunRecord> job = read(stage.jobId(), warn);
                    if (job.isPresent()) {
                        completed = merge(completed, job.get().stages().get(0));
                    }
                } catch (IOException | RuntimeException e) {
                    warn.accept("The attempts of " + stage.jobId() + " are not known. "
                            + MillraceException.from(e).detail());
                }
            }
        }
        return completed;
    }

    static boolean isComplete(RunRecord.Stage stage) {
        return stage.setup() != null && stage.setup().launchedMillis() > 0;
    }

    /** The run, with Hadoop's account of one of its jobs. */
    static RunRecord merge(RunRecord run, RunRecord.Stage hadoops) {
        return run.withStages(run.stages().stream()
                .map(stage -> stage.jobId().equals(hadoops.jobId()) ? merge(stage, hadoops) : stage)
                .toList());
    }

    private static RunRecord.Stage merge(RunRecord.Stage ours, RunRecord.Stage hadoops) {
        JobSetup theirs = requireNonNull(hadoops.setup());
        JobSetup known = Objects.requireNonNullElse(ours.setup(), theirs);
        Map<String, String> settings = new HashMap<>(known.settings());
        settings.putAll(theirs.settings());
        return new RunRecord.Stage(
                ours.name(),
                ours.jobId(),
                ours.millis(),
                ours.counters().isEmpty() ? hadoops.counters() : ours.counters(),
                ours.tasks().isEmpty() ? hadoops.tasks() : ours.tasks(),
                // Of a stage that ran in its master, Hadoop knows only one map.
                ours.attempts().isEmpty() ? hadoops.attempts() : ours.attempts(),
                new JobSetup(
                        theirs.submittedMillis(), theirs.launchedMillis(), settings, known.input(), known.pinned()));
    }

    /** Empty for what is not the id of a YARN job, or if its file is gone. */
    Optional<RunRecord> read(String jobId, Consumer<String> warn) throws IOException {
        Matcher id = YARN_JOB.matcher(jobId);
        if (!id.matches()) {
            return Optional.empty();
        }
        // Unlike a plain configuration, this one has MapReduce's defaults.
        Configuration site = new org.apache.hadoop.mapred.JobConf(conf);
        String name = jobId + "-*" + JobHistoryFile.SUFFIX;
        List<Path> patterns = new ArrayList<>();
        for (FileStatus user : glob(new Path(site.get("mapreduce.jobhistory.intermediate-done-dir"), "*"))) {
            patterns.add(new Path(user.getPath(), name));
        }
        // A history server moves files from there to here, so this order cannot miss one.
        String serial = String.format(Locale.ROOT, "%06d", Integer.parseInt(id.group(1)) / JOBS_PER_DONE_FOLDER);
        patterns.add(new Path(site.get("mapreduce.jobhistory.done-dir"), "*/*/*/" + serial + "/" + name));
        for (Path pattern : patterns) {
            for (FileStatus file : glob(pattern)) {
                try {
                    return Optional.of(JobHistoryFile.read(file.getPath(), conf, warn));
                } catch (IOException | MillraceException e) {
                    if (!glob(pattern).isEmpty()) {
                        throw e;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private List<FileStatus> glob(Path pattern) throws IOException {
        try {
            return List.of(
                    Objects.requireNonNullElse(pattern.getFileSystem(conf).globStatus(pattern), new FileStatus[0]));
        } catch (AccessControlException | FileNotFoundException anotherUsers) {
            return List.of();
        }
    }
}
