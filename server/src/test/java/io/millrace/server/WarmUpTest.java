package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
    @TempDir
    Path folder;

    private final Configuration site = new Configuration();
    private final List<String> log = new CopyOnWriteArrayList<>();

    @BeforeEach
    void configure() {
        site.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        site.set("millrace.history.dir", folder.resolve("history").toString());
    }

    @Test
    void runsEveryExerciseWithoutTheSitesClusterAndLeavesNothing() throws Exception {
        // Any use of these would fail.
        site.set("mapreduce.framework.name", "absent");
        site.set("fs.defaultFS", "absent:///");

        try (WarmUp warmUp = new WarmUp(site, 2, () -> true, log::add)) {
            warmUp.start();
            ServerFixture.await(() -> !log.isEmpty());
        }

        assertThat(log).containsExactly("Warmed up.");
        assertThat(folder.toFile().list()).containsExactly("tmp");
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void waitsWhileTheServerIsBusyAndStopsWithIt() throws Exception {
        AtomicInteger looks = new AtomicInteger();

        try (WarmUp warmUp = new WarmUp(site, 2, () -> looks.incrementAndGet() == 1, log::add)) {
            warmUp.start();
            ServerFixture.await(() -> looks.get() > 3);
            assertThat(folder.resolve("tmp"))
                    .isDirectoryRecursivelyContaining("glob:**/" + Exercises.FIRST_TABLE.file());
        }

        assertThat(log).isEmpty();
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void countsTheServerAsBusyDuringAQueryAndJustAfterIt() throws Exception {
        Admission admission = new Admission(1, 0);
        CountDownLatch end = new CountDownLatch(1);
        assertThat(admission.isIdleFor(Duration.ofHours(1))).isTrue();

        Future<String> query = admission.start(() -> {
            end.await();
            return "done";
        });
        assertThat(admission.isIdleFor(Duration.ZERO)).isFalse();
        end.countDown();
        query.get();

        assertThat(admission.isIdleFor(Duration.ZERO)).isTrue();
        assertThat(admission.isIdleFor(Duration.ofHours(1))).isFalse();
        admission.stop();
    }
}
