package io.millrace.history;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Adds the jobs of Hadoop's {@code .jhist} files to the history. A job that it already has is never added again. */
public final class JobImport {
    private static final Pattern NAMED_JOB = Pattern.compile("job_\\d+_\\d+(?=-)");

    private final Configuration conf;
    private final History history;
    private final Consumer<String> warn;
    private final Map<String, String> runsByJob = new HashMap<>();
    private int added;
    private int known;
    private int unreadable;

    /** How many files held a new job, a job that was known, and no whole job. */
    public record Tally(int added, int known, int unreadable) {}

    private JobImport(Configuration conf, Consumer<String> warn) throws IOException {
        this.conf = conf;
        this.warn = warn;
        this.history = History.open(conf, warn);
        history.list().forEach(run -> run.jobs().forEach(job -> runsByJob.put(job, run.id())));
    }

    /** Each path is a file, a glob, or a folder that is searched to any depth. A damaged file does not stop the others. */
    public static Tally run(Configuration conf, List<Path> paths, Consumer<String> warn) throws IOException {
        if (Keep.of(conf) == Keep.NOTHING) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    History.KEEP_KEY + " is nothing, so no job would be kept. Give all or no-values.");
        }
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            files.addAll(filesOf(path, conf, warn));
        }
        JobImport jobs = new JobImport(conf, warn);
        for (Path file : files) {
            jobs.add(file);
        }
        return new Tally(jobs.added, jobs.known, jobs.unreadable);
    }

    private static List<Path> filesOf(Path path, Configuration conf, Consumer<String> warn) throws IOException {
        FileSystem fs = path.getFileSystem(conf);
        List<Path> files = new ArrayList<>();
        for (FileStatus match : Objects.requireNonNullElse(fs.globStatus(path), new FileStatus[0])) {
            collect(fs, match, files, warn);
        }
        if (files.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND,
                    path + " matches no " + JobHistoryFile.SUFFIX
                            + " file. Hadoop keeps them under mapreduce.jobhistory.done-dir.");
        }
        return files;
    }

    private static void collect(FileSystem fs, FileStatus entry, List<Path> files, Consumer<String> warn)
            throws IOException {
        if (entry.isDirectory()) {
            try {
                for (FileStatus child : fs.listStatus(entry.getPath())) {
                    collect(fs, child, files, warn);
                }
            } catch (org.apache.hadoop.security.AccessControlException | java.nio.file.AccessDeniedException e) {
                warn.accept(entry.getPath() + " is passed over: you may not read it.");
            }
        } else if (entry.getPath().getName().endsWith(JobHistoryFile.SUFFIX)) {
            files.add(entry.getPath());
        }
    }

    /** A history server moves files to its done folder, perhaps since they were listed. */
    private RunRecord read(Path file) throws IOException {
        try {
            return JobHistoryFile.read(file, conf, warn);
        } catch (IOException | MillraceException e) {
            Matcher named = NAMED_JOB.matcher(file.getName());
            Optional<RunRecord> moved =
                    named.lookingAt() && !file.getFileSystem(conf).exists(file)
                            ? new JobFiles(conf).read(named.group(), warn)
                            : Optional.empty();
            if (moved.isEmpty()) {
                throw e;
            }
            return moved.get();
        }
    }

    private void add(Path file) throws IOException {
        Matcher named = NAMED_JOB.matcher(file.getName());
        if (named.lookingAt() && named.group().equals(runsByJob.get(named.group()))) {
            known++;
            return;
        }
        RunRecord job;
        try {
            job = read(file);
        } catch (IOException | RuntimeException e) {
            String problem = MillraceException.from(e).detail();
            warn.accept(problem.contains(file.toString()) ? problem : file + ": " + problem);
            unreadable++;
            return;
        }
        String runId = runsByJob.putIfAbsent(job.id(), job.id());
        if (runId == null) {
            history.add(job);
            added++;
            return;
        }
        known++;
        RunRecord run = history.read(runId);
        if (run.stages().stream().anyMatch(stage -> stage.jobId().equals(job.id()) && !JobFiles.isComplete(stage))) {
            history.add(JobFiles.merge(run, job.stages().get(0)));
        }
    }
}
