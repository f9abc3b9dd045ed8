package io.millrace.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.Decision;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Rewrite;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import io.millrace.formats.write.BatchWriters;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that share nothing but the file system set out to commit at the same moment. */
@Tag("slow")
class RacingWritersTest {
    private static final int WRITERS = 6;
    private static final Schema SCHEMA = Schema.of(new Field("n", DataType.BIGINT));

    private static MiniDFSCluster cluster;

    private final Configuration conf = new Configuration();

    @TempDir
    File local;

    @BeforeAll
    static void startCluster(@TempDir File storage) throws IOException {
        cluster = new MiniDFSCluster.Builder(new Configuration(), storage).build();
    }

    @AfterAll
    static void stopCluster() {
        cluster.shutdown();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hdfs", "file"})
    void everyAppendLandsOnceAndOneOverwriteWins(String scheme) throws Exception {
        Path table = new Path(scheme.equals("hdfs") ? cluster.getURI() + "/table" : local.toURI() + "table");
        assertThat(race(table, OutputMode.APPEND, 0)).hasSize(WRITERS);
        assertThat(race(table, OutputMode.APPEND, WRITERS)).hasSize(WRITERS);
        assertThat(rows(table))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 2 * WRITERS).boxed().toList());

        List<Long> winners = race(table, OutputMode.OVERWRITE, 100);
        assertThat(rows(table)).hasSize(1).isEqualTo(winners);
        assertThat(new DeltaLog(conf, table).latest().version()).isEqualTo(2 * WRITERS);
        FileSystem fileSystem = table.getFileSystem(conf);
        assertThat(fileSystem.listStatus(table))
                .as("the log, and each commit's file")
                .hasSize(2 * WRITERS + 2);
        assertThat(fileSystem.globStatus(new Path(table, "_delta_log/*.checkpoint.parquet")))
                .hasSize(1);
    }

    /** The values of those that committed. The others must have met a conflict. */
    private List<Long> race(Path table, OutputMode mode, long firstValue) throws Exception {
        WriteOptions delta = new WriteOptions(FileFormat.DELTA, FileCodec.SNAPPY, Map.of("auto-compact", "false"));
        OutputTarget target = new OutputTarget(table, mode, false, false, false, List.of(), delta, null, null);
        CyclicBarrier ready = new CyclicBarrier(WRITERS);
        List<Callable<List<Long>>> writers = new ArrayList<>();
        LongStream.range(firstValue, firstValue + WRITERS)
                .forEach(value -> writers.add(() -> {
                    try (Publisher output =
                            OutputProtocol.of(conf, target).begin(List.of(), SCHEMA, () -> "run-" + value)) {
                        RunJobs jobs = new OneRow(output, value);
                        long rows = output.write(jobs);
                        ready.await(2, TimeUnit.MINUTES);
                        output.publish(rows);
                        output.tidy(jobs);
                        return List.of(value);
                    } catch (MillraceException lost) {
                        assertThat(lost).hasMessageStartingWith("WRITE_CONFLICT");
                        return List.of();
                    }
                }));
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try {
            List<Long> committed = new ArrayList<>();
            for (Future<List<Long>> writer : threads.invokeAll(writers)) {
                committed.addAll(writer.get());
            }
            return committed;
        } finally {
            threads.shutdown();
        }
    }

    private List<Object> rows(Path table) throws IOException {
        List<Object> values = new ArrayList<>();
        for (Batch batch : Tables.open(conf, List.of(table.toString()), ReadOptions.INFERRED)
                .scan(List.of(0), null)
                .sample(1000)) {
            Values.rows(SCHEMA.types(), batch).forEach(values::addAll);
        }
        return values;
    }

    /** Writes one row as a job would, beside what a task's failed attempt left. */
    private final class OneRow implements RunJobs {
        private final Publisher output;
        private final long value;

        OneRow(Publisher output, long value) {
            this.output = output;
            this.value = value;
        }

        @Override
        public long writeResult() throws IOException {
            FileSystem fileSystem = output.dataFolder().getFileSystem(conf);
            fileSystem
                    .create(new Path(output.dataFolder(), "_temporary/1/_temporary/attempt_0/part-0.parquet"))
                    .close();
            OutputStream out = fileSystem.create(new Path(output.dataFolder(), "part-0.parquet"));
            BatchSink file = BatchWriters.open(out, SCHEMA, output.target().write(), 0, conf);
            file.accept(new Batch(1, List.of(Values.column(DataType.BIGINT, List.of(value)))));
            file.finish();
            return 1;
        }

        @Override
        public List<Table> inputs() {
            return List.of();
        }

        @Override
        public boolean isSizedByUser() {
            return false;
        }

        @Override
        public Expr condition(Table table, String text, String option) {
            throw new AssertionError(option);
        }

        @Override
        public long count(Table table, Expr condition) {
            throw new AssertionError(condition);
        }

        @Override
        public void copy(Table table, Expr condition, WriteOptions write, List<Integer> partitionColumns, Path folder) {
            throw new AssertionError(condition);
        }

        @Override
        public long rewrite(Rewrite rewrite, WriteOptions write, Path folder) {
            throw new AssertionError(folder);
        }

        @Override
        public void decided(Decision decision) {}

        @Override
        public void warning(String message) {
            throw new AssertionError(message);
        }
    }
}
