package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.Attempt;
import io.millrace.core.CounterNames;
import io.millrace.core.ErrorCode;
import io.millrace.core.JobSetup;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.JobInfo;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.TaskAttemptInfo;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.TaskInfo;
import org.jspecify.annotations.Nullable;

/** Turns one of Hadoop's {@code .jhist} files, and the configuration beside it, into the record of a run with one stage. */
final class JobHistoryFile {
    static final String SUFFIX = ".jhist";

    private static final String SIGNATURE = "Avro-";
    private static final String SECRET_PATTERNS = "hadoop.security.sensitive-config-keys";
    private static final int MAX_NOTE_LINES = 30;
    private static final int MAX_LINE_CHARACTERS = 500;

    static {
        // The job's site may allow more counters than this one. Hadoop reads its limits once, so this yields to any
        // job.
        Configuration generous = new Configuration(false);
        generous.setInt(MRJobConfig.COUNTERS_MAX_KEY, 100_000);
        generous.setInt(MRJobConfig.COUNTER_GROUPS_MAX_KEY, 10_000);
        Limits.init(generous);
    }

    private JobHistoryFile() {}

    static RunRecord read(Path file, Configuration conf, Consumer<String> warn) throws IOException {
        FileSystem fs = file.getFileSystem(conf);
        JobInfo job = parse(fs, file);
        String id = job.getJobId().toString();
        Configuration settings = configuration(fs, file, id, warn);
        Secrets secrets = Secrets.of(settings);
        String name = secrets.scrub(job.getJobname());
        JobSetup setup = new JobSetup(
                job.getSubmitTime(),
                launchMillis(job),
                JobSetup.settingsOf(settings),
                null,
                JobSetup.pinnedIn(settings));
        List<Attempt> attempts = attempts(job, secrets);
        long submitted = job.getSubmitTime();
        RunRecord.Stage stage = new RunRecord.Stage(
                name,
                id,
                Math.max(0, job.getFinishTime() - submitted),
                job.getTotalCounters() == null ? sumOfCounters(attempts) : CounterNames.flatten(job.getTotalCounters()),
                attempts.stream()
                        .filter(attempt -> attempt.status() == RunRecord.Status.SUCCEEDED)
                        .map(Attempt::asTask)
                        .toList(),
                attempts,
                setup);
        RunRecord.Status status = status(job.getJobStatus());
        return new RunRecord(
                id,
                name,
                status,
                Instant.ofEpochMilli(submitted),
                stage.millis(),
                tags(settings, secrets),
                setup.settings().get("mapreduce.output.fileoutputformat.outputdir"),
                status == RunRecord.Status.SUCCEEDED ? RunRecord.recordsWritten(List.of(stage)) : 0,
                0,
                List.of(),
                List.of(),
                List.of(stage),
                status == RunRecord.Status.SUCCEEDED
                        ? null
                        : Objects.requireNonNullElse(note(job.getErrorInfo(), secrets), "The job did not succeed."),
                job.getUsername(),
                null);
    }

    private static JobInfo parse(FileSystem fs, Path file) throws IOException {
        if (!fs.exists(file)) {
            throw new MillraceException(ErrorCode.PATH_NOT_FOUND, "There is no file " + file + ". Check the path.");
        }
        try (FSDataInputStream in = fs.open(file)) {
            JobInfo job;
            try {
                if (!Arrays.equals(in.readNBytes(SIGNATURE.length()), SIGNATURE.getBytes(UTF_8))) {
                    throw new IOException("it does not open with Avro-Binary or Avro-Json");
                }
                in.seek(0);
                JobHistoryParser parser = new JobHistoryParser(in);
                job = parser.parse();
                if (parser.getParseException() != null) {
                    throw parser.getParseException();
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                // Avro allocates whatever length a damaged file states.
                throw unreadable(
                        file, String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
            }
            if (job.getJobId() == null || job.getJobStatus() == null || job.getFinishTime() <= 0) {
                throw unreadable(file, "it ends before its job does", null);
            }
            return job;
        }
    }

    private static MillraceException unreadable(Path file, String problem, @Nullable Throwable cause) {
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                file + " is not the whole history of a job: " + problem + ". Copy it again once the job has ended.",
                cause);
    }

    /** It is named after the job, or in the staging folder after the history file. */
    private static Configuration configuration(FileSystem fs, Path history, String jobId, Consumer<String> warn)
            throws IOException {
        for (String stem : List.of(jobId, history.getName().replace(SUFFIX, ""))) {
            Path file = new Path(history.getParent(), stem + "_conf.xml");
            if (fs.exists(file)) {
                try (InputStream in = fs.open(file)) {
                    Configuration settings = new Configuration(false);
                    // The restricted parser follows no include.
                    settings.addResource(in, file.toString(), true);
                    // Hadoop may have masked the patterns of secret keys themselves, which leaves no valid pattern.
                    if (settings.get(SECRET_PATTERNS, "").startsWith("*")) {
                        settings.unset(SECRET_PATTERNS);
                    }
                    return settings;
                } catch (RuntimeException e) {
                    warn.accept(file + " is not a Hadoop configuration, so " + jobId + " has no settings or tags.");
                    return new Configuration(false);
                }
            }
        }
        if (!fs.exists(history)) {
            throw new FileNotFoundException(history + " was moved while it was being read");
        }
        warn.accept("There is no " + jobId + "_conf.xml beside " + history + ", so the job has no settings or tags.");
        return new Configuration(false);
    }

    private static Map<String, String> tags(Configuration settings, Secrets secrets) {
        Map<String, String> tags = new HashMap<>();
        for (String tag : Objects.requireNonNullElse(settings.getRaw(MRJobConfig.JOB_TAGS), "")
                .split(",", -1)) {
            String[] parts = tag.strip().split("=", 2);
            if (!parts[0].isEmpty()) {
                tags.put(parts[0], parts.length == 1 ? "" : secrets.value(parts[0], parts[1]));
            }
        }
        return tags;
    }

    /** The first master's start ends the wait in the queue. */
    private static long launchMillis(JobInfo job) {
        boolean mastersKnown = job.getAMInfos() != null && !job.getAMInfos().isEmpty();
        return Math.max(
                job.getSubmitTime(), mastersKnown ? job.getAMInfos().get(0).getStartTime() : job.getLaunchTime());
    }

    private static List<Attempt> attempts(JobInfo job, Secrets secrets) {
        List<Attempt> attempts = new ArrayList<>();
        for (TaskInfo task : job.getAllTasks().values()) {
            if (task.getTaskType() == TaskType.MAP || task.getTaskType() == TaskType.REDUCE) {
                Collection<TaskAttemptInfo> tries = task.getAllTaskAttempts().values();
                tries.forEach(attempt -> attempts.add(attempt(attempt, tries, job.getFinishTime(), secrets)));
            }
        }
        attempts.sort(Comparator.comparing(Attempt::type)
                .thenComparingInt(Attempt::task)
                .thenComparingInt(Attempt::number));
        return attempts;
    }

    private static Attempt attempt(
            TaskAttemptInfo attempt, Collection<TaskAttemptInfo> ofItsTask, long jobEndMillis, Secrets secrets) {
        long end = endMillis(attempt, jobEndMillis);
        long start = attempt.getStartTime() > 0 ? attempt.getStartTime() : end;
        int number = attempt.getAttemptId().getId();
        RunRecord.Status status = status(attempt.getTaskStatus());
        boolean reduces = attempt.getTaskType() == TaskType.REDUCE;
        boolean hasPhases = reduces && status == RunRecord.Status.SUCCEEDED;
        return new Attempt(
                reduces ? RunRecord.Phase.REDUCE : RunRecord.Phase.MAP,
                attempt.getAttemptId().getTaskID().getId(),
                number,
                status,
                ofItsTask.stream()
                        .anyMatch(other ->
                                other.getAttemptId().getId() < number && start < endMillis(other, jobEndMillis)),
                Objects.requireNonNullElse(attempt.getHostname(), ""),
                start,
                hasPhases ? Math.max(0, attempt.getShuffleFinishTime()) : 0,
                hasPhases ? Math.max(0, attempt.getSortFinishTime()) : 0,
                end,
                CounterNames.flatten(attempt.getCounters()),
                note(attempt.getError(), secrets));
    }

    private static long endMillis(TaskAttemptInfo attempt, long jobEndMillis) {
        return attempt.getFinishTime() > 0 ? attempt.getFinishTime() : jobEndMillis;
    }

    /** An attempt without an end was running when its job ended. */
    private static RunRecord.Status status(@Nullable String hadoops) {
        if (hadoops == null || hadoops.startsWith("KILL")) {
            return RunRecord.Status.KILLED;
        }
        return hadoops.equals("SUCCEEDED") ? RunRecord.Status.SUCCEEDED : RunRecord.Status.FAILED;
    }

    /** Diagnostics without their stack frames. */
    private static @Nullable String note(@Nullable String diagnostics, Secrets secrets) {
        String note = Objects.requireNonNullElse(diagnostics, "")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .limit(MAX_NOTE_LINES)
                .map(secrets::scrub)
                .map(line -> line.substring(0, Math.min(line.length(), MAX_LINE_CHARACTERS)))
                .collect(Collectors.joining("\n"));
        return note.isEmpty() ? null : note;
    }

    /** A job that did not succeed has no totals. */
    private static Map<String, Long> sumOfCounters(List<Attempt> attempts) {
        Map<String, Long> totals = new HashMap<>();
        for (Attempt attempt : attempts) {
            if (attempt.status() == RunRecord.Status.SUCCEEDED) {
                attempt.counters().forEach((name, value) -> totals.merge(name, value, Long::sum));
            }
        }
        return totals;
    }
}
