package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cancelling that comes too late to stop a query's work. */
class LateCancelTest {
    @TempDir
    Path folder;

    private final Admission admission = new Admission(1, 1);
    private Results results;

    @BeforeEach
    void open() throws IOException {
        ResultFolders folders = new ResultFolders(new Configuration(), ServerFixture.hadoopPath(folder));
        results = Results.open(folders, Duration.ofHours(1), line -> {});
    }

    @AfterEach
    void close() throws InterruptedException {
        admission.stop();
        results.close();
    }

    @Test
    void removesAResultThatItsQueryMadeAllTheSame() throws Exception {
        CountDownLatch written = new CountDownLatch(1);
        CountDownLatch cancelled = new CountDownLatch(1);
        Future<Offer> query = results.start(admission, output -> {
            Results.Written result = writeLargeResult(output);
            written.countDown();
            Uninterruptibles.awaitUninterruptibly(cancelled);
            return result;
        });
        written.await();

        query.cancel(true);
        cancelled.countDown();

        admission.run(() -> "the turn after the query's");
        ServerFixture.await(() -> folder.toFile().list().length == 0);
    }

    @Test
    void removesAFinishedResultOnlyIfItsCallWasNotAnswered() throws Exception {
        Context.CancellableContext answered = Context.current().withCancellation();
        Context.CancellableContext broken = Context.current().withCancellation();
        Offer kept = answered.call(() -> results.start(admission, LateCancelTest::writeLargeResult))
                .get();
        broken.call(() -> results.start(admission, LateCancelTest::writeLargeResult))
                .get();

        answered.cancel(null);
        broken.cancel(new CancellationException());

        ServerFixture.await(() -> folder.toFile().list().length < 2);
        assertThat(folder.toFile().list()).containsExactly(kept.id().toString());
    }

    private static Results.Written writeLargeResult(org.apache.hadoop.fs.Path output) {
        try {
            Files.write(Files.createDirectory(Path.of(output.toUri())).resolve("part-0"), new byte[2_000_000]);
            return new Results.Written(null, 1, 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
