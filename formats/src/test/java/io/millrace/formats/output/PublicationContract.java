package io.millrace.formats.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What publishing promises on every file system that renames atomically. */
abstract class PublicationContract extends PartitionedPublicationContract {
    @ParameterizedTest
    @EnumSource(OutputMode.class)
    void aNewFolderAppearsWholeWithTheUsualPermissions(OutputMode mode) throws IOException {
        try (Publication publication = begin(target(mode))) {
            assertThat(fs.exists(publication.dataFolder())).isFalse();
            assertThat(fs.getFileStatus(publication.scratchFolder()).getPermission())
                    .hasToString("rwx------");
            writeParts(publication, "new");
            assertThat(fs.exists(out)).isFalse();
            publication.publish(2);
        }
        assertThat(names(out)).isEqualTo(NEW);
        assertThat(names(base)).containsExactly("out");
        assertThat(fs.getFileStatus(out).getPermission()).hasToString("rwxr-xr-x");
    }

    @Test
    void aFailedRunLeavesNotEvenTheParentsItMade() throws IOException {
        out = new Path(base, "a/b/out");
        Publication.check(conf, target(OutputMode.ERROR), List.of(), SCHEMA);
        assertThat(names(base)).isEmpty();
        try (Publication publication = begin(target(OutputMode.ERROR))) {
            writeParts(publication, "new");
        }
        assertThat(names(base)).isEmpty();
    }

    @Test
    void anExistingOutputIsRefusedByDefault() throws IOException {
        run(target(OutputMode.ERROR), "old");
        assertRefused(ErrorCode.OUTPUT_EXISTS, target(OutputMode.ERROR), List.of(), SCHEMA);
        assertThat(names(out)).isEqualTo(OLD);
    }

    @Test
    void aFolderThatAppearsDuringTheRunIsLeftAlone() throws IOException {
        try (Publication publication = begin(target(OutputMode.ERROR))) {
            writeParts(publication, "new");
            fs.create(new Path(out, "theirs")).close();
            assertFails(ErrorCode.OUTPUT_EXISTS, () -> publication.publish(2));
        }
        assertThat(names(out)).containsExactly("theirs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "out/part-old-0", "", "o*/part-*", "other/../out"})
    void theOutputMayNotOverlapAnInput(String input) throws IOException {
        run(target(OutputMode.ERROR), "old");
        for (OutputMode mode : OutputMode.values()) {
            assertRefused(
                    ErrorCode.UNSAFE_OUTPUT,
                    new OutputTarget(out, mode, true, true, true),
                    List.of(new Path(base + "/" + input)),
                    SCHEMA);
        }
    }

    @Test
    void anInputWhoseNameOnlyStartsAlikeIsNoOverlap() throws IOException {
        fs.mkdirs(new Path(base, "out-1"));
        Publication.begin(
                        conf,
                        target(OutputMode.ERROR),
                        List.of(new Path(base, "out-1")),
                        SCHEMA,
                        () -> "run",
                        store -> store)
                .close();
        assertThat(names(base)).containsExactly("out-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-01-01/part-0", "notes.txt", "_delta_log/0.json"})
    void overwriteRemovesMoreThanDataFilesOnlyWhenToldTo(String other) throws IOException {
        fs.create(new Path(out, other)).close();
        assertRefused(ErrorCode.UNSAFE_OUTPUT, target(OutputMode.OVERWRITE), List.of(), SCHEMA);
        run(new OutputTarget(out, OutputMode.OVERWRITE, true, false, false), "new");
        assertThat(names(out)).isEqualTo(NEW);
    }

    @Test
    void overwriteReplacesDataWithNoRowsOnlyWhenToldTo() throws IOException {
        run(target(OutputMode.ERROR), "old");
        try (Publication publication = begin(target(OutputMode.OVERWRITE))) {
            writeParts(publication, "new");
            assertFails(ErrorCode.UNSAFE_OUTPUT, () -> publication.publish(0));
        }
        assertThat(names(out)).isEqualTo(OLD);
        try (Publication publication = begin(new OutputTarget(out, OutputMode.OVERWRITE, false, true, false))) {
            writeParts(publication, "new");
            publication.publish(0);
        }
        assertThat(names(out)).isEqualTo(NEW);
    }

    @Test
    void anAppendChangesTheSchemaOnlyWhenToldTo() throws IOException {
        run(target(OutputMode.ERROR), "old");
        Schema wider = Schema.of(SCHEMA.field(0), new Field("note", DataType.STRING));
        assertRefused(ErrorCode.SCHEMA_MISMATCH, target(OutputMode.APPEND), List.of(), wider);
        assertRefused(
                ErrorCode.SCHEMA_MISMATCH,
                target(OutputMode.APPEND),
                List.of(),
                Schema.of(new Field("id", DataType.INT)));
        Publication.check(conf, target(OutputMode.APPEND), List.of(), Schema.of(new Field("ID", DataType.BIGINT)));
        Publication.check(conf, new OutputTarget(out, OutputMode.APPEND, false, false, true), List.of(), wider);
    }

    @Test
    void anAppendNeverReplacesAFile() throws IOException {
        run(target(OutputMode.ERROR), "old");
        assertFails(ErrorCode.OUTPUT_EXISTS, () -> run(target(OutputMode.APPEND), "old"));
        assertThat(names(out)).isEqualTo(OLD);
    }

    @ParameterizedTest
    @EnumSource(OutputMode.class)
    void ofRacingRunsOneWinsAndTheOthersAreRefused(OutputMode mode) throws Exception {
        CyclicBarrier together = new CyclicBarrier(3);
        Callable<ErrorCode> racer = () -> {
            together.await();
            try (Publication publication = begin(target(mode))) {
                together.await();
                writeParts(publication, "new");
                publication.publish(2);
                return null;
            } catch (MillraceException refusal) {
                together.await();
                return refusal.code();
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        List<ErrorCode> outcomes = new ArrayList<>();
        for (Future<ErrorCode> outcome : threads.invokeAll(Collections.nCopies(3, racer))) {
            outcomes.add(outcome.get());
        }
        threads.shutdown();
        assertThat(outcomes).containsExactlyInAnyOrder(null, ErrorCode.OUTPUT_BUSY, ErrorCode.OUTPUT_BUSY);
        assertThat(names(out)).isEqualTo(NEW);
        assertThat(names(base)).containsExactly("out");
    }

    @Test
    void withoutRivalsALateTaskOfAnEarlierTryAddsNothing() throws IOException {
        Publisher first = new UnrivalledPublisher(conf, target(OutputMode.ERROR));
        first.close();
        try (Publisher second = new UnrivalledPublisher(conf, target(OutputMode.ERROR))) {
            writeParts(first, "old");
            writeParts(second, "new");
            second.publish(2);
        }
        assertThat(names(out)).containsExactly("part-new-0", "part-new-1");
    }

    @Test
    void withoutRivalsARunWhoseFolderWasRemovedCannotPublishTheRest() throws IOException {
        try (Publisher publisher = new UnrivalledPublisher(conf, target(OutputMode.ERROR))) {
            writeParts(publisher, "old");
            fs.delete(publisher.scratchFolder(), true);
            writeParts(publisher, "new");
            assertFails(ErrorCode.IO_ERROR, () -> publisher.publish(4));
        }
        assertThat(names(base)).isEmpty();
    }

    @Test
    void aStalledRunThatLostItsLockCannotPublish() throws IOException {
        try (Publication stalled = begin(target(OutputMode.OVERWRITE))) {
            letLocksLapse();
            run(target(OutputMode.OVERWRITE), "new");
            writeParts(stalled, "old");
            assertFails(ErrorCode.OUTPUT_BUSY, () -> stalled.publish(2));
        }
        assertThat(names(out)).isEqualTo(NEW);
        assertThat(names(base)).containsExactly("out");
    }

    /** One failed step is a passing fault, which the run cleans up after. All steps failing from there on is a crash. */
    @ParameterizedTest
    @CsvSource({"ERROR,1", "OVERWRITE,1", "APPEND,1", "ERROR,1000", "OVERWRITE,1000", "APPEND,1000"})
    void whicheverStepFailsTheDataIsOldOrNewAsReported(OutputMode mode, int failures) throws IOException {
        List<String> before = mode == OutputMode.ERROR ? List.of() : OLD;
        List<String> after = mode == OutputMode.APPEND ? BOTH : NEW;
        Set<Boolean> outcomes = new HashSet<>();
        Faults faults;
        int step = 0;
        do {
            fs.delete(out, true);
            if (mode != OutputMode.ERROR) {
                run(target(OutputMode.ERROR), "old");
            }
            faults = new Faults(step++, failures);
            boolean succeeded = tryRun(mode, faults);
            outcomes.add(succeeded);
            if (failures > 1) {
                recoverDespiteCrashes();
            }
            assertThat(names(out)).as("from step %d", step).isEqualTo(succeeded ? after : before);
            recoverDespiteCrashes();
            assertThat(names(base)).isSubsetOf("out");
        } while (faults.struck());
        assertThat(outcomes).containsExactlyInAnyOrder(true, false);
    }
}
