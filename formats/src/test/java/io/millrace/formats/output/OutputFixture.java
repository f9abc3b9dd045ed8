package io.millrace.formats.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/** An output folder on some file system, and ways to run, break and inspect publications to it. */
abstract class OutputFixture {
    static final Schema SCHEMA = Schema.of(new Field("id", DataType.BIGINT));
    static final List<String> OLD = List.of("_SUCCESS", "part-old-0", "part-old-1");
    static final List<String> NEW = List.of("_SUCCESS", "part-new-0", "part-new-1");
    static final List<String> BOTH = List.of("_SUCCESS", "part-new-0", "part-new-1", "part-old-0", "part-old-1");
    private static final Set<String> READS = Set.of("renamesAtomically", "status", "exists", "list", "read");

    Configuration conf;
    FileSystem fs;
    Path base;
    Path out;

    /** An existing, empty folder. */
    abstract Path newFolder() throws IOException;

    @BeforeEach
    void chooseFolder() throws IOException {
        conf = new Configuration();
        base = newFolder();
        fs = base.getFileSystem(conf);
        out = new Path(base, "out");
    }

    /** Each recovering run gets one step further than the last before it crashes too. */
    void recoverDespiteCrashes() throws IOException {
        for (int step = 2; !Set.of("out").containsAll(names(base)); step++) {
            assertThat(step).as("steps of recovery").isLessThan(80);
            letLocksLapse();
            try {
                Publication.begin(
                                conf, target(OutputMode.ERROR), List.of(), SCHEMA, () -> "next", new Faults(step, 1000))
                        .close();
            } catch (IOException crashed) {
                assertThat(crashed).hasMessage("injected");
            } catch (MillraceException refusal) {
                assertThat(refusal.code()).isEqualTo(ErrorCode.OUTPUT_EXISTS);
            }
        }
    }

    boolean tryRun(OutputMode mode, UnaryOperator<Store> faults) {
        try (Publication publication =
                Publication.begin(conf, target(mode), List.of(), SCHEMA, () -> "faulty", faults)) {
            writeParts(publication, "new");
            publication.publish(2);
            return true;
        } catch (IOException failure) {
            assertThat(failure).hasMessage("injected");
            return false;
        }
    }

    /** Fails a run of the steps that change the file system. */
    static final class Faults implements UnaryOperator<Store> {
        private final int first;
        private final int count;
        private final AtomicInteger steps = new AtomicInteger();
        private boolean takesEffect;

        Faults(int first, int count) {
            this.first = first;
            this.count = count;
        }

        /** The first step that fails has been done, as when its reply is lost. */
        Faults afterTheFirstTookEffect() {
            takesEffect = true;
            return this;
        }

        boolean struck() {
            return steps.get() > first;
        }

        @Override
        public Store apply(Store store) {
            return (Store) Proxy.newProxyInstance(
                    Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                        int step = READS.contains(method.getName()) ? -1 : steps.getAndIncrement();
                        boolean fails = step >= first && step < first + count;
                        try {
                            Object result =
                                    !fails || (takesEffect && step == first) ? method.invoke(store, arguments) : null;
                            if (fails) {
                                throw new IOException("injected");
                            }
                            return result;
                        } catch (InvocationTargetException failure) {
                            throw failure.getCause();
                        }
                    });
        }
    }

    void letLocksLapse() throws IOException {
        for (FileStatus lock : fs.listStatus(base, path -> path.getName().matches(".*\\.(lock|lease|turn)"))) {
            fs.setTimes(
                    lock.getPath(),
                    Instant.now().minus(Presence.SILENCE_LIMIT).minusSeconds(5).toEpochMilli(),
                    -1);
        }
    }

    OutputTarget target(OutputMode mode) {
        return new OutputTarget(out, mode, false, false, false);
    }

    Publication begin(OutputTarget target) throws IOException {
        return Publication.begin(conf, target, List.of(), SCHEMA, () -> "a/run: 1", store -> store);
    }

    void run(OutputTarget target, String label) throws IOException {
        try (Publication publication = begin(target)) {
            writeParts(publication, label);
            publication.publish(2);
        }
    }

    void writeParts(Publisher publication, String label) throws IOException {
        for (int part = 0; part < 2; part++) {
            Path file = new Path(publication.dataFolder(), "part-" + label + "-" + part);
            new ParquetBatchWriter(fs.create(file), SCHEMA, FileCodec.NONE, 0).finish();
        }
    }

    List<String> names(Path folder) throws IOException {
        return fs.exists(folder)
                ? Stream.of(fs.listStatus(folder))
                        .map(entry -> entry.getPath().getName())
                        .sorted()
                        .toList()
                : List.of();
    }

    /** Both before a run and by one, which changes nothing. */
    void assertRefused(ErrorCode code, OutputTarget target, List<Path> inputs, Schema schema) throws IOException {
        List<String> before = names(base);
        assertFails(code, () -> Publication.check(conf, target, inputs, schema));
        assertFails(code, () -> Publication.begin(conf, target, inputs, schema, () -> "run", store -> store));
        assertThat(names(base)).isEqualTo(before);
    }

    static void assertFails(ErrorCode code, Executable action) {
        assertThat(assertThrows(MillraceException.class, action).code()).isEqualTo(code);
    }
}
