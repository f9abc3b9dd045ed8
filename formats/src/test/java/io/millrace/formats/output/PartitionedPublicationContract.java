package io.millrace.formats.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.FileCodec;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What publishing promises for partitioned results. */
abstract class PartitionedPublicationContract extends OutputFixture {
    static final Schema BY_DAY = Schema.of(
            new Field("day", DataType.INT), new Field("id", DataType.BIGINT), new Field("city", DataType.STRING));
    private static final List<String> FIRST = List.of("day=1/city=a", "day=1/city=b");
    private static final List<String> SECOND = List.of("day=1/city=b", "day=2/city=a");

    @ParameterizedTest
    @EnumSource(OutputMode.class)
    void eachPartitionOfANewFolderIsMarked(OutputMode mode) throws IOException {
        assertThat(runPartitions(partitioned(mode), "new", SECOND)).isEqualTo(SECOND);
        assertThat(tree())
                .containsExactly(
                        "_SUCCESS",
                        "day=1/city=b/_SUCCESS",
                        "day=1/city=b/part-new",
                        "day=2/city=a/_SUCCESS",
                        "day=2/city=a/part-new");
        assertThat(names(base)).containsExactly("out");
    }

    @Test
    void overwriteReplacesOnlyThePartitionsWrittenUnlessToldOtherwise() throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
        assertThat(runPartitions(partitioned(OutputMode.OVERWRITE), "new", SECOND))
                .isEqualTo(SECOND);
        assertThat(parts()).containsExactly("day=1/city=a/part-old", "day=1/city=b/part-new", "day=2/city=a/part-new");
        runPartitions(partitioned(OutputMode.OVERWRITE, true, false, "day"), "all", List.of("day=3"));
        assertThat(parts()).containsExactly("day=3/part-all");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "part-0",
                "2024-01-01/part-0",
                "city=a/day=1/part-0",
                "day=1/part-0",
                "Day=1/city=a/part-0",
                "day=1/city=a/hour=0/part-0",
                "_delta_log/0.json"
            })
    void anotherLayoutIsRefused(String file) throws IOException {
        fs.create(new Path(out, file)).close();
        assertRefused(ErrorCode.UNSAFE_OUTPUT, partitioned(OutputMode.OVERWRITE), List.of(), BY_DAY);
        assertRefused(ErrorCode.UNSAFE_OUTPUT, partitioned(OutputMode.APPEND), List.of(), BY_DAY);
    }

    @Test
    void anUnsetVariableInThePathHarmsNoOtherDay() throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
        assertRefused(ErrorCode.UNSAFE_OUTPUT, target(OutputMode.OVERWRITE), List.of(), SCHEMA);
        assertRefused(
                ErrorCode.UNSAFE_OUTPUT, partitioned(OutputMode.OVERWRITE, false, false, "city"), List.of(), BY_DAY);
        out = new Path(out, "day=");
        assertRefused(ErrorCode.UNSAFE_OUTPUT, target(OutputMode.OVERWRITE), List.of(), SCHEMA);
    }

    @Test
    void aPartitionThatHoldsMoreThanDataIsNotReplaced() throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
        fs.create(new Path(out, "day=1/city=b/_notes")).close();
        List<String> before = tree();
        assertFails(ErrorCode.UNSAFE_OUTPUT, () -> runPartitions(partitioned(OutputMode.OVERWRITE), "new", SECOND));
        assertThat(tree()).isEqualTo(before);
    }

    @Test
    void aPartitionThatAnotherWriterSpeltDifferentlyIsStillReplaced() throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", List.of("day=01/city=New%20York", "day=x/city=a"));
        assertThat(runPartitions(
                        partitioned(OutputMode.OVERWRITE), "new", List.of("day=1/city=New York", "day=1/city=b")))
                .containsExactly("day=01/city=New%20York", "day=01/city=b");
        assertThat(parts())
                .containsExactly("day=01/city=New%20York/part-new", "day=01/city=b/part-new", "day=x/city=a/part-old");
        fs.mkdirs(new Path(out, "day=1/city=b"));
        assertFails(ErrorCode.UNSAFE_OUTPUT, () -> runPartitions(partitioned(OutputMode.OVERWRITE), "third", SECOND));
    }

    @Test
    void anEmptyResultCarriesItsSchemaAndLaterReplacesNothing() throws IOException {
        assertThat(runPartitions(partitioned(OutputMode.ERROR), "none", List.of()))
                .isEmpty();
        Table table = Tables.open(conf, List.of(out.toString()), ReadOptions.INFERRED);
        assertThat(table.schema().names()).containsExactly("id", "day", "city");
        assertThat(table.scan(List.of(0, 1), null).rows()).isZero();

        runPartitions(partitioned(OutputMode.APPEND), "old", FIRST);
        assertThat(Tables.open(conf, List.of(out.toString()), ReadOptions.INFERRED)
                        .schema())
                .hasToString("id bigint, day int, city string");
        List<String> before = tree();
        assertFails(ErrorCode.UNSAFE_OUTPUT, () -> runPartitions(partitioned(OutputMode.OVERWRITE), "none", List.of()));
        runPartitions(partitioned(OutputMode.OVERWRITE, false, true, "day", "city"), "none", List.of());
        runPartitions(partitioned(OutputMode.APPEND), "none", List.of());
        assertThat(tree()).isEqualTo(before);
    }

    @Test
    void backfillsOfDifferentPartitionsAllLand() throws Exception {
        CyclicBarrier together = new CyclicBarrier(3);
        List<Callable<List<String>>> backfills = new ArrayList<>();
        for (String partition : List.of("day=1/city=a", "day=1/city=b", "day=2/city=a")) {
            backfills.add(() -> {
                try (Publication publication = Publication.begin(
                        conf, partitioned(OutputMode.OVERWRITE), List.of(), BY_DAY, () -> "run", store -> store)) {
                    writePartitions(publication, "new", List.of(partition));
                    together.await(1, TimeUnit.MINUTES);
                    return publication.publish(1);
                }
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<List<String>> backfill : threads.invokeAll(backfills)) {
            assertThat(backfill.get()).hasSize(1);
        }
        threads.shutdown();
        assertThat(parts()).containsExactly("day=1/city=a/part-new", "day=1/city=b/part-new", "day=2/city=a/part-new");
        assertThat(names(out)).contains("_SUCCESS");
        assertThat(names(base)).containsExactly("out");
    }

    @Test
    void aBackfillAndAReplacementOfEverythingExcludeEachOther() throws IOException {
        OutputTarget everything = partitioned(OutputMode.OVERWRITE, true, false, "day", "city");
        OutputTarget backfill = partitioned(OutputMode.OVERWRITE);
        for (OutputTarget first : List.of(everything, backfill)) {
            try (Publication running =
                    Publication.begin(conf, first, List.of(), BY_DAY, () -> "first", store -> store)) {
                assertFails(
                        ErrorCode.OUTPUT_BUSY,
                        () -> runPartitions(first.replaceAll() ? backfill : everything, "new", FIRST));
                assertThat(fs.exists(running.scratchFolder())).isTrue();
            }
        }
    }

    @Test
    void aSchemaThatLandedMeanwhileIsCheckedToo() throws IOException {
        Schema other = Schema.of(BY_DAY.field(0), new Field("id", DataType.STRING), BY_DAY.field(2));
        try (Publication slow = Publication.begin(
                conf, partitioned(OutputMode.OVERWRITE), List.of(), other, () -> "slow", store -> store)) {
            runPartitions(partitioned(OutputMode.OVERWRITE), "old", FIRST);
            writePartitions(slow, "new", SECOND);
            assertFails(ErrorCode.SCHEMA_MISMATCH, () -> slow.publish(2));
        }
        assertThat(parts()).containsExactly("day=1/city=a/part-old", "day=1/city=b/part-old");
    }

    @ParameterizedTest
    @CsvSource({"OVERWRITE,1", "APPEND,1", "OVERWRITE,1000", "APPEND,1000"})
    @Tag("slow")
    void whicheverStepFailsThePartitionsAreAllOldOrAllNew(OutputMode mode, int failures) throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
        List<String> before = tree();
        runPartitions(partitioned(mode), "new", SECOND);
        List<String> after = tree();
        Set<Boolean> outcomes = new HashSet<>();
        Faults faults;
        int step = 0;
        do {
            if (!tree().equals(before)) {
                fs.delete(out, true);
                runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
            }
            faults = new Faults(step++, failures);
            boolean succeeded = tryPartitions(mode, faults);
            outcomes.add(succeeded);
            if (failures > 1) {
                recoverDespiteCrashes();
            }
            assertThat(tree()).as("from step %d", step).isEqualTo(succeeded ? after : before);
            recoverDespiteCrashes();
        } while (faults.struck());
        assertThat(outcomes).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void recoveryKeepsWhatOthersWroteAfterTheCrash() throws IOException {
        runPartitions(partitioned(OutputMode.ERROR), "old", FIRST);
        Path added = new Path(out, "day=2/city=a");
        for (int step = 0; !fs.exists(added); step++) {
            recoverDespiteCrashes();
            assertThat(tryPartitions(OutputMode.OVERWRITE, new Faults(step, 1000)))
                    .isFalse();
        }
        fs.create(new Path(added, "part-theirs")).close();
        recoverDespiteCrashes();
        assertThat(parts())
                .containsExactly("day=1/city=a/part-old", "day=1/city=b/part-old", "day=2/city=a/part-theirs");
    }

    private boolean tryPartitions(OutputMode mode, Faults faults) {
        try (Publication publication =
                Publication.begin(conf, partitioned(mode), List.of(), BY_DAY, () -> "faulty", faults)) {
            writePartitions(publication, "new", SECOND);
            publication.publish(2);
            return true;
        } catch (IOException failure) {
            assertThat(failure).hasMessage("injected");
            return false;
        }
    }

    OutputTarget partitioned(OutputMode mode) {
        return partitioned(mode, false, false, "day", "city");
    }

    private OutputTarget partitioned(OutputMode mode, boolean replaceAll, boolean allowEmpty, String... columns) {
        return new OutputTarget(
                out,
                mode,
                replaceAll,
                allowEmpty,
                false,
                List.of(columns),
                target(mode).write(),
                null,
                null);
    }

    List<String> runPartitions(OutputTarget target, String label, List<String> partitions) throws IOException {
        try (Publication publication =
                Publication.begin(conf, target, List.of(), BY_DAY, () -> label, store -> store)) {
            writePartitions(publication, label, partitions);
            return publication.publish(partitions.size());
        }
    }

    private void writePartitions(Publication publication, String label, List<String> partitions) throws IOException {
        for (String partition : partitions) {
            Path file = new Path(publication.dataFolder(), partition + "/part-" + label);
            new ParquetBatchWriter(withoutChecksums().create(file), SCHEMA, FileCodec.NONE, 0).finish();
        }
    }

    private List<String> parts() throws IOException {
        return tree().stream().filter(name -> !name.endsWith("_SUCCESS")).toList();
    }

    /** Every file and empty folder below the output, in order. */
    private List<String> tree() throws IOException {
        List<String> names = new ArrayList<>();
        addTree(out, "", names);
        return names;
    }

    private void addTree(Path folder, String prefix, List<String> names) throws IOException {
        List<String> children = names(folder);
        if (children.isEmpty()) {
            names.add(prefix);
        }
        for (String name : children) {
            if (name.contains("=")) {
                addTree(new Path(folder, name), prefix + name + "/", names);
            } else {
                names.add(prefix + name);
            }
        }
    }

    private FileSystem withoutChecksums() {
        return fs instanceof LocalFileSystem local ? local.getRaw() : fs;
    }
}
