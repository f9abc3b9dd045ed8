package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.formats.TestTables;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalPublicationTest extends PublicationContract {
    @TempDir
    java.nio.file.Path folder;

    @Override
    Path newFolder() {
        return new Path(folder.toUri());
    }

    @Test
    void aRunOutlastsARivalThatIsOnlyStartingToo() throws IOException {
        Store disk = HadoopStore.of(conf, out);
        OutputLock rival = new OutputLock(disk, out, () -> "rival", false);
        rival.acquire();
        AtomicInteger rounds = new AtomicInteger();
        Attendant ours = new Attendant() {
            @Override
            public String id() {
                return "ours";
            }

            /** Asked after each pause. A run that is under way would have been given up on after five. */
            @Override
            public boolean isStopped() {
                if (rounds.incrementAndGet() == 6) {
                    assertDoesNotThrow(rival::close);
                }
                return false;
            }
        };

        try (OutputLock lock = new OutputLock(disk, out, ours, false)) {
            lock.acquire();
            assertThat(lock.isAlone()).isTrue();
        }
    }

    @Test
    void linksDoNotHideAnOverlap() throws IOException {
        run(target(OutputMode.ERROR), "old");
        Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("out"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("links")).resolve("a"), folder.resolve("out/part-old-0"));
        for (String input : List.of("alias", "links")) {
            assertRefused(
                    ErrorCode.UNSAFE_OUTPUT, target(OutputMode.OVERWRITE), List.of(new Path(base, input)), SCHEMA);
        }
    }

    @Test
    void replacingAFolderSparesWhatItsLinksLeadTo() throws IOException {
        java.nio.file.Path kept = TestTables.write(folder.resolve("elsewhere/part-0"), "kept");
        for (int day = 0; day < 20; day++) {
            Files.createSymbolicLink(
                    Files.createDirectories(folder.resolve("out")).resolve("day=" + day), kept.getParent());
        }
        run(new OutputTarget(out, OutputMode.OVERWRITE, true, false, false), "new");
        assertThat(names(base)).containsExactly("elsewhere", "out");
        assertThat(kept).hasContent("kept");
    }

    @Test
    void anOutputThatIsALinkStaysOne() throws IOException {
        run(target(OutputMode.ERROR), "old");
        Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("out"));
        out = new Path(base, "alias");
        run(target(OutputMode.OVERWRITE), "new");
        assertThat(folder.resolve("alias")).isSymbolicLink();
        assertThat(names(new Path(base, "out"))).isEqualTo(NEW);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b%20", "day[1]*", "12:00"})
    void anOutputNameIsOnlyAName(String name) throws IOException {
        out = new Path(base + "/" + name);
        run(target(OutputMode.ERROR), "old");
        run(target(OutputMode.APPEND), "new");
        assertThat(names(out)).isEqualTo(BOTH);
        assertThat(folder.resolve(name)).isDirectory();
    }

    @Test
    void theWorkingFolderIsNeverReplaced() throws IOException {
        Path working = fs.getWorkingDirectory();
        fs.mkdirs(new Path(out, "work"));
        fs.setWorkingDirectory(new Path(out, "work"));
        try {
            assertRefused(
                    ErrorCode.UNSAFE_OUTPUT,
                    new OutputTarget(out, OutputMode.OVERWRITE, true, true, true),
                    List.of(),
                    SCHEMA);
        } finally {
            fs.setWorkingDirectory(working);
        }
    }

    @Test
    void theLockOfAKilledProcessLapsesAtOnce() throws IOException, InterruptedException {
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process holder = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        out.toString())
                .start();
        try {
            assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("begun");
            assertFails(ErrorCode.OUTPUT_BUSY, () -> run(target(OutputMode.ERROR), "new"));
            // However long it is silent, a process that can be seen is alive.
            letLocksLapse();
            assertFails(ErrorCode.OUTPUT_BUSY, () -> run(target(OutputMode.ERROR), "new"));
            for (File lock : folder.toFile().listFiles(File::isFile)) {
                assertThat(lock.setLastModified(System.currentTimeMillis())).isTrue();
            }
        } finally {
            holder.destroyForcibly().waitFor();
        }
        run(target(OutputMode.ERROR), "new");
        assertThat(names(base)).containsExactly("out");
    }

    /** Begins a run and never ends it. */
    static final class Holder {
        public static void main(String[] arguments) throws IOException {
            OutputTarget target = new OutputTarget(new Path(arguments[0]), OutputMode.ERROR, false, false, false);
            Publication.begin(new Configuration(), target, List.of(), Schema.of(), () -> "held", store -> store);
            System.out.println("begun");
            System.in.readAllBytes();
        }
    }

    @Test
    void aStoreWithoutAtomicRenameTakesOnlyNewFolders() throws IOException {
        useObjectStore();
        assertRefused(ErrorCode.UNSAFE_OUTPUT, target(OutputMode.OVERWRITE), List.of(), SCHEMA);
        assertRefused(ErrorCode.UNSAFE_OUTPUT, target(OutputMode.APPEND), List.of(), SCHEMA);
        Faults faults;
        int step = 0;
        do {
            fs.delete(out, true);
            faults = new Faults(step++, 1000);
            boolean succeeded = tryRun(OutputMode.ERROR, faults);
            recoverDespiteCrashes();
            assertThat(fs.exists(out)).isEqualTo(succeeded);
            assertThat(names(out)).isEqualTo(succeeded ? NEW : List.of());
        } while (faults.struck());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRenameThatStopsHalfWayLeavesNoPartOfAnOutput(boolean crash) throws IOException {
        useObjectStore();
        ObjectStore.crashes = crash;
        Set<Boolean> outcomes = new HashSet<>();
        int step = 0;
        boolean struck;
        do {
            fs.delete(out, true);
            ObjectStore.renameSteps.set(step++);
            boolean succeeded = tryRun(OutputMode.ERROR, UnaryOperator.identity());
            outcomes.add(succeeded);
            struck = ObjectStore.renameSteps.getAndSet(Integer.MAX_VALUE) < 0;
            recoverDespiteCrashes();
            assertThat(names(out)).as("at step %d", step).isEqualTo(succeeded ? NEW : List.of());
        } while (struck);
        assertThat(outcomes).containsExactlyInAnyOrder(true, false);
    }

    private void useObjectStore() throws IOException {
        conf.setClass("fs.objects.impl", ObjectStore.class, FileSystem.class);
        base = new Path("objects", null, folder.toString());
        out = new Path(base, "out");
        fs = base.getFileSystem(conf);
    }

    /** Local files that are renamed as on S3: by a copy, then a delete. */
    public static final class ObjectStore extends RawLocalFileSystem {
        /** The copies and deletes that succeed before one fails. */
        static final AtomicInteger renameSteps = new AtomicInteger(Integer.MAX_VALUE);

        /** Whether the clean-up after that failure fails too. */
        static volatile boolean crashes;

        @Override
        public boolean rename(Path from, Path to) throws IOException {
            assertThat(getFileStatus(from).isFile())
                    .as("only files are renamed")
                    .isTrue();
            step();
            Files.copy(LocalStore.nio(from), LocalStore.nio(to));
            step();
            return delete(from, false);
        }

        @Override
        public boolean delete(Path path, boolean recursive) throws IOException {
            if (crashes && renameSteps.get() < 0) {
                throw new IOException("injected");
            }
            return super.delete(path, recursive);
        }

        private static void step() throws IOException {
            if (renameSteps.getAndDecrement() == 0) {
                throw new IOException("injected");
            }
        }

        @Override
        public URI getUri() {
            return URI.create("objects:///");
        }
    }
}
