package io.millrace.tuning.run;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.core.Secrets;
import io.millrace.tuning.EarlierRuns;
import io.millrace.tuning.Profile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's jar in this JVM and tunes each job that it submits. It takes over Hadoop's submission path and the
 * calling thread's context class loader, so it is for a process that ends afterwards.
 */
public final class JarRun implements AutoCloseable {
    private final Instant started = Instant.now();
    private final String jar;
    private final List<String> words;
    private final Map<String, String> tags;
    private final Submissions submissions;
    private final List<Secrets> secrets = new ArrayList<>();

    /**
     * What the command line holds besides the program. It is asked for once the program's jar is on the context class
     * loader, where Hadoop looks only once for file systems and codecs.
     *
     * @param given only what Hadoop's generic options set
     */
    public record Options(Profile profile, Configuration given, EarlierRuns earlierRuns) {}

    /**
     * How a run ended.
     *
     * @param exitStatus the program's, unless the JVM is already exiting or {@code failure} is set
     * @param failure why Millrace ended the run, or null if the program did
     */
    public record Outcome(
            RunRecord record, int exitStatus, @Nullable MillraceException failure) {}

    /**
     * Prepares a run, and starts nothing.
     *
     * @param words the main class unless the manifest names it, and the arguments
     * @param say takes whole lines for the user, from any thread
     */
    public JarRun(String jar, List<String> words, Map<String, String> tags, Consumer<String> say) {
        this.jar = jar;
        this.words = List.copyOf(words);
        this.tags = new LinkedHashMap<>(tags);
        this.submissions = new Submissions(say);
    }

    /**
     * Returns when the program has ended, a job is refused, or this thread is interrupted. A shutdown hook should
     * interrupt it and wait: after the program's {@code System.exit} its jobs go on, and otherwise they are killed.
     */
    public Outcome execute(Supplier<Options> options) {
        try {
            CompletableFuture<Optional<Throwable>> ended = start(options);
            CompletableFuture.anyOf(ended, submissions.refusal()).get();
            if (submissions.refusal().isDone()) {
                return stopped(submissions.refusal().join());
            }
            submissions.pollAll();
            return ended.join()
                    .map(thrown -> outcome(1, thrown.toString(), null))
                    .orElseGet(() -> outcome(0, null, null));
        } catch (InterruptedException e) {
            List<Thread> exiting = ExitCalls.exitingThreads();
            return exiting.isEmpty()
                    ? stopped(new MillraceException(
                            ErrorCode.INTERRUPTED, "The program was stopped, with its running jobs."))
                    : exited(ExitCalls.statusOf(exiting.get(0)));
        } catch (IOException | ExecutionException | RuntimeException e) {
            return stopped(MillraceException.from(e));
        }
    }

    /** A program whose jobs were killed is held still until this, and for the moment that the process needs to end. */
    @Override
    public void close() {
        submissions.releaseSoon();
    }

    private CompletableFuture<Optional<Throwable>> start(Supplier<Options> supplier) throws IOException {
        Program program = Program.open(Path.of(jar), words);
        Thread.currentThread().setContextClassLoader(program.loader());
        Options options = supplier.get();
        secrets.add(Secrets.of(options.given()));
        program.receive(options.given());
        // Hadoop keeps the first one that is made, and the program's settings for it are still to come.
        FileSystem.getLocal(options.given()).close();
        Interceptor.install(new JobPreparer(options, tags, program.loader()), submissions);
        return program.start();
    }

    private Outcome stopped(MillraceException reason) {
        submissions.killAll();
        return outcome(1, reason.getMessage(), reason);
    }

    /** Where the status is not known, the jobs decide. */
    private Outcome exited(@Nullable Integer status) {
        submissions.pollAll();
        if (status != null) {
            return outcome(status, status == 0 ? null : "The program exited with status " + status + ".", null);
        }
        return submissions.jobs().stream()
                .filter(SubmittedJob::hasFailed)
                .findFirst()
                .map(job -> outcome(1, job + " did not succeed.", null))
                .orElseGet(() -> outcome(0, null, null));
    }

    private Outcome outcome(int exitStatus, @Nullable String error, @Nullable MillraceException failure) {
        RunRecord.Status status = error == null ? RunRecord.Status.SUCCEEDED : RunRecord.Status.FAILED;
        if (failure != null && failure.code() == ErrorCode.INTERRUPTED) {
            status = RunRecord.Status.KILLED;
        }
        List<RunRecord.Stage> stages =
                submissions.jobs().stream().map(SubmittedJob::stage).toList();
        submissions.jobs().forEach(job -> secrets.add(job.secrets()));
        String shownError = error;
        MillraceException shownFailure = failure;
        for (Secrets known : secrets) {
            shownError = shownError == null ? null : known.scrub(shownError);
            shownFailure = shownFailure == null ? null : known.scrub(shownFailure);
            tags.replaceAll(known::value);
        }
        RunRecord record = new RunRecord(
                RunRecord.newId(started),
                "millrace run " + new File(jar).getName(),
                status,
                started,
                Duration.between(started, Instant.now()).toMillis(),
                tags,
                null,
                RunRecord.recordsWritten(stages),
                0,
                List.of(),
                submissions.decisions(),
                stages,
                shownError,
                System.getProperty("user.name"),
                null);
        return new Outcome(record, exitStatus, shownFailure);
    }
}
