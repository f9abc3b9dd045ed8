package io.millrace.formats.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run makes of the runs before it: committed, killed or still alive. */
class RetryTest extends OutputFixture {
    private static final Schema BY_DAY = Schema.of(SCHEMA.field(0), new Field("day", DataType.INT));

    @TempDir
    java.nio.file.Path folder;

    private final List<String> heard = new ArrayList<>();

    @Override
    Path newFolder() {
        return new Path(folder.toUri());
    }

    /** A step may also take effect and still fail, as when the reply is lost. */
    @ParameterizedTest
    @CsvSource({"ERROR,false", "OVERWRITE,false", "APPEND,false", "OVERWRITE,true", "APPEND,true"})
    @Tag("slow")
    void whereverARunBreaksOffItsRetryPublishesOnce(OutputMode mode, boolean partitioned) throws IOException {
        List<String> old = mode == OutputMode.APPEND ? List.of("part-old") : List.of();
        Set<Boolean> retried = new HashSet<>();
        for (int failures : List.of(1, 1000)) {
            Faults faults;
            int step = 0;
            do {
                fs.delete(out, true);
                if (mode != OutputMode.ERROR) {
                    attempt(keyed(mode, partitioned, "monday"), "old", UnaryOperator.identity());
                }
                OutputTarget target = keyed(mode, partitioned, "tuesday");
                faults = new Faults(step++, failures).afterTheFirstTookEffect();
                try {
                    attempt(target, "first", faults);
                } catch (IOException failure) {
                    assertThat(failure).hasMessage("injected");
                }
                letLocksLapse();
                boolean worked = attempt(target, "second", UnaryOperator.identity());
                retried.add(worked);
                assertThat(parts())
                        .as("from step %d", step)
                        .containsExactlyInAnyOrderElementsOf(
                                Stream.concat(old.stream(), Stream.of(worked ? "part-second" : "part-first"))
                                        .toList());
                assertThat(names(out)).contains("_SUCCESS");
                assertThat(names(base)).containsExactly("out");
                if (mode != OutputMode.ERROR) {
                    assertThat(attempt(keyed(mode, partitioned, "monday"), "late", UnaryOperator.identity()))
                            .isFalse();
                }
            } while (faults.struck());
        }
        assertThat(retried).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void idsOutliveRunsWithoutOneAndTakeOneFile() throws IOException {
        attempt(keyed(OutputMode.APPEND, false, "a b\n/"), "a", UnaryOperator.identity());
        run(target(OutputMode.OVERWRITE), "old");
        run(target(OutputMode.APPEND), "new");
        assertThat(attempt(keyed(OutputMode.APPEND, false, "a"), "b", UnaryOperator.identity()))
                .isTrue();
        assertThat(attempt(keyed(OutputMode.APPEND, false, "a b\n/"), "c", UnaryOperator.identity()))
                .isFalse();
        assertThat(names(out)).filteredOn(name -> name.matches(RunLedger.NAME)).hasSize(1);
    }

    @Test
    void ofTwoRunsSideBySideWithOneIdOnlyOneAddsItsRows() throws IOException {
        OutputTarget target = keyed(OutputMode.APPEND, true, "monday");
        try (Publisher slow = OutputProtocol.of(conf, target).begin(List.of(), BY_DAY, () -> "slow")) {
            attempt(target, "fast", UnaryOperator.identity());
            write(slow, "slow");
            assertThrows(AlreadyCommittedException.class, () -> slow.publish(1));
        }
        assertThat(parts()).containsExactly("part-fast");
    }

    @Test
    void aRunKilledOnAnotherMachineIsWaitedOutAndItsJobsAreStopped() throws IOException {
        Path staging = foreignRun(Presence.SILENCE_LIMIT.dividedBy(2));
        Attendant retry = new Listening() {
            @Override
            public void waiting(String reason) {
                super.waiting(reason);
                age(staging.suffix(".lock"), Presence.SILENCE_LIMIT.plusSeconds(5));
            }
        };
        try (Publisher publisher =
                OutputProtocol.of(conf, target(OutputMode.ERROR)).begin(List.of(), SCHEMA, retry)) {
            assertThat(heard).containsExactly("waiting", "stop their-id");
            // A container takes a moment to die.
            fs.mkdirs(new Path(staging, "new/data/_temporary"));
            write(publisher, "new");
            publisher.publish(1);
        }
        assertThat(names(base)).containsExactly("out");
    }

    @Test
    void aRunAliveOnAnotherMachineIsLeftAlone() throws IOException {
        Path staging = foreignRun(Duration.ofSeconds(5));
        Attendant rival = new Listening() {
            @Override
            public void waiting(String reason) {
                age(staging.suffix(".lock"), Duration.ZERO);
            }
        };
        assertFails(
                ErrorCode.OUTPUT_BUSY,
                () -> OutputProtocol.of(conf, target(OutputMode.ERROR)).begin(List.of(), SCHEMA, rival));
        assertThat(heard).isEmpty();
        assertThat(names(base)).containsExactly(staging.getName(), staging.getName() + ".lock");
    }

    @Test
    void aWorkspaceClearsUpAfterDeadRunsOnly() throws IOException {
        for (String run : List.of("work-far-1-a-dead", "work-far-2-b-alive", "other-far-3-c-dead")) {
            fs.mkdirs(new Path(base, run));
            Files.createFile(folder.resolve(run + ".lease"));
            age(new Path(base, run + ".lease"), Duration.ofMinutes(run.endsWith("dead") ? 3 : 1));
        }
        try (Workspace workspace = Workspace.open(conf, base, "work-", new Listening())) {
            assertThat(fs.getFileStatus(workspace.path()).getPermission()).hasToString("rwx------");
        }
        assertThat(heard).containsExactly("stop dead");
        assertThat(names(base)).hasSize(4).noneMatch(name -> name.startsWith("work-far-1"));
    }

    private class Listening implements Attendant {
        @Override
        public String id() {
            return "mine";
        }

        @Override
        public void stopJobsOf(String deadRunId) {
            heard.add("stop " + deadRunId);
        }

        @Override
        public void waiting(String reason) {
            heard.add("waiting");
        }
    }

    private Path foreignRun(Duration silence) throws IOException {
        Path staging = new Path(base, ".millrace-" + RunName.digest("out") + "-far-1-a-their-id");
        fs.mkdirs(staging);
        Files.createFile(LocalStore.nio(staging.suffix(".lock")));
        age(staging.suffix(".lock"), silence);
        return staging;
    }

    private static void age(Path file, Duration age) {
        assertThat(LocalStore.nio(file)
                        .toFile()
                        .setLastModified(Instant.now().minus(age).toEpochMilli()))
                .isTrue();
    }

    private OutputTarget keyed(OutputMode mode, boolean partitioned, String id) {
        List<String> columns = partitioned ? List.of("day") : List.of();
        return new OutputTarget(
                out, mode, false, false, false, columns, target(mode).write(), null, RunKey.of(id, "arguments"));
    }

    /** Returns whether it had to do the work. */
    private boolean attempt(OutputTarget target, String label, UnaryOperator<Store> faults) throws IOException {
        try {
            OutputProtocol.of(conf, target).checkNotCommitted(() -> label);
        } catch (AlreadyCommittedException done) {
            return false;
        }
        Schema schema = target.partitionBy().isEmpty() ? SCHEMA : BY_DAY;
        try (Publisher publisher = Publication.begin(conf, target, List.of(), schema, () -> label, faults)) {
            write(publisher, label);
            publisher.publish(1);
        }
        return true;
    }

    private void write(Publisher publisher, String label) throws IOException {
        String partition = publisher.target().partitionBy().isEmpty() ? "" : "day=1/";
        java.nio.file.Path file = LocalStore.nio(new Path(publisher.dataFolder(), partition + "part-" + label));
        Files.createDirectories(file.getParent());
        new ParquetBatchWriter(Files.newOutputStream(file), SCHEMA, FileCodec.NONE, 0).finish();
    }

    private List<String> parts() throws IOException {
        try (Stream<java.nio.file.Path> tree = Files.walk(folder.resolve("out"))) {
            return tree.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("part-"))
                    .toList();
        }
    }
}
