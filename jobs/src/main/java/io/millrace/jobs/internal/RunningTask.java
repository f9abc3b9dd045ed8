package io.millrace.jobs.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.Split;
import io.millrace.formats.arrow.ArrowBatchWriter;
import io.millrace.formats.output.PartitionedSink;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TaskResources;
import io.millrace.skewjoin.JoinTable;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** One task's resources, its output file and its row counts. */
public final class RunningTask implements TaskResources, Progressable, Closeable {
    private final StagePlan plan;
    private final RunRecord.Phase phase;
    private final int index;
    private int fileNumber;
    private final Configuration conf;
    private final Path workFolder;
    private final Progressable hadoop;
    private final @Nullable LocalStage localStage;
    private final MemoryBudget budget;
    private final Metrics metrics = new Metrics();
    private final SpillSpace spillSpace;
    private final TaskReadLog readLog;
    private final long startNanos = System.nanoTime();

    private @Nullable OutputStream unfinishedFile;
    private @Nullable BatchSink writer;
    private int input;
    private long rowsIn;
    private long rowsOut;
    private long rowsKept;
    private boolean hasEnoughRows;

    /** Takes a map's blocks. The bytes are valid only during the call. */
    interface MapOutput {
        void write(long key, byte[] block, int length) throws IOException;

        /** See {@link BlockSink#wantsCompression}. */
        default boolean wantsCompression() {
            return true;
        }
    }

    /** Gives a reducer's blocks in the order of their keys, and then null. */
    interface ReduceInput {
        @Nullable
        Fetched next() throws IOException;
    }

    /** The bytes are valid until the next block is asked for. */
    record Fetched(long key, byte[] block) {}

    RunningTask(
            StagePlan plan,
            RunRecord.Phase phase,
            int index,
            Configuration conf,
            SpillFolders spills,
            Path workFolder,
            Progressable hadoop) {
        this.plan = plan;
        this.phase = phase;
        this.index = index;
        this.fileNumber = index;
        this.conf = conf;
        this.workFolder = workFolder;
        this.hadoop = hadoop;
        this.localStage = LocalStage.find(plan.id());
        this.budget = new MemoryBudget(phase == RunRecord.Phase.MAP ? plan.mapBudgetBytes() : plan.reduceBudgetBytes());
        this.readLog = new TaskReadLog(plan, index, conf, metrics);
        this.spillSpace = new SpillSpace(conf, spills, this, metrics);
    }

    /** The name of a part file. It is the same for every attempt of a task, and differs between runs. */
    public static String fileName(StagePlan plan, RunRecord.Phase phase, int index) {
        String number = Integer.toString(index);
        return "part-" + (phase == RunRecord.Phase.MAP ? "m-" : "r-") + "0".repeat(Math.max(0, 5 - number.length()))
                + number + "-" + plan.id() + plan.output().fileSuffix();
    }

    /** Pushes a split into the shuffle, or without one into the output. {@code afterBatch} hears of the progress. */
    void runMap(StageSplit split, MapOutput blocks, DoubleConsumer afterBatch) throws IOException {
        Shuffle shuffle = plan.shuffle();
        if (shuffle == null) {
            // Hadoop numbers maps by the size of their splits. This keeps the files in the input's order.
            fileNumber = split.index();
            map(split, openOutput(), afterBatch);
            return;
        }
        int side = plan.sides().get(split.input());
        BlockSink keyed = new BlockSink() {
            @Override
            public void accept(int bucket, byte[] block, int length) throws IOException {
                blocks.write(shuffle.key(bucket, side), block, length);
            }

            @Override
            public boolean wantsCompression() {
                return blocks.wantsCompression();
            }
        };
        long limitBytes = budget.claim(0.4, 192 * ByteSize.MIB);
        List<BucketWriter> writers = new ArrayList<>();
        BatchSink router = shuffle.openRouter(
                side,
                split.index(),
                types -> {
                    BucketWriter opened = new BucketWriter(types, shuffle.bucketCount(), limitBytes, keyed);
                    writers.add(opened);
                    return opened;
                },
                metrics);
        map(split, counted(router), afterBatch);
        for (BucketWriter done : writers) {
            metrics.add(Metric.SHUFFLED_ROWS, done.rows());
            metrics.add(Metric.SHUFFLED_BYTES, done.decodedBytes());
        }
    }

    /** Works through the buckets one at a time, and pushes their results through the stage's last steps. */
    void runReduce(ReduceInput blocks) throws IOException {
        List<Step> steps = plan.reduceSteps();
        Shuffle shuffle = requireNonNull(plan.shuffle());
        BatchSink output = openOutput();
        long limitBytes = budget.claim(steps.stream().anyMatch(Step::holdsRows) ? 0.6 : 1, ByteSize.GIB);
        BatchSink results = Step.chain(steps, this, output);
        // A hot key can join for a long time without a row reaching the output.
        BatchSink watched = batch -> {
            progress();
            results.accept(batch);
        };
        BlockDecoder decoder = new BlockDecoder();
        Fetched next = blocks.next();
        if (next == null) {
            shuffle.reduceNothing(watched);
        }
        while (next != null) {
            int number = ShuffleKey.bucket(next.key());
            Shuffle.Bucket bucket = shuffle.openBucket(number, limitBytes, spillSpace, watched);
            for (; next != null && ShuffleKey.bucket(next.key()) == number; next = blocks.next()) {
                bucket.add(ShuffleKey.turn(next.key()), received(decoder.decode(next.block())));
            }
            bucket.end();
        }
        results.finish();
    }

    private void map(StageSplit split, BatchSink last, DoubleConsumer afterBatch) throws IOException {
        input = split.input();
        List<Step> steps = plan.mapSteps().get(input);
        int filters = !steps.isEmpty() && steps.get(0) instanceof Step.Filter ? 1 : 0;
        BatchSink rest = Step.chain(steps.subList(filters, steps.size()), this, last);
        BatchSink first = Step.chain(steps.subList(0, filters), this, kept -> {
            rowsKept += kept.size();
            rest.accept(kept);
        });
        try (BatchReader reader = split.split().open(conf, readLog)) {
            for (Batch batch = reader.next(); batch != null; batch = hasEnoughRows ? null : reader.next()) {
                first.accept(received(batch));
                afterBatch.accept(reader.progress());
            }
            rest.finish();
        } catch (MillraceException failure) {
            boolean stopped = localStage != null && localStage.isStopped();
            if (failure.code().kind() == ErrorCode.Kind.DATA
                    && failure.code() != ErrorCode.SPLIT_MISGUESSED
                    && !stopped) {
                confirmGuess(split.split());
            }
            throw failure;
        }
    }

    /** This may read a whole file, and Hadoop kills a task that stays silent for long. */
    private void confirmGuess(Split split) throws IOException {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Future<?> heartbeat = timer.scheduleAtFixedRate(hadoop::progress, 1, 1, TimeUnit.SECONDS);
        try {
            split.confirmGuess(conf);
        } finally {
            heartbeat.cancel(false);
            timer.shutdown();
        }
    }

    @Override
    public MemoryBudget budget() {
        return budget;
    }

    @Override
    public Metrics metrics() {
        return metrics;
    }

    @Override
    public SpillSpace spillSpace() {
        return spillSpace;
    }

    @Override
    public JoinTable broadcastTable(Step.BroadcastJoin join) throws IOException {
        return localStage == null ? BroadcastLoader.fromCache(join, this) : localStage.broadcastTable(join, conf);
    }

    @Override
    public void hasEnoughRows() {
        hasEnoughRows = true;
    }

    /** Tells Hadoop that the task is alive, and ends it if a local stage has been stopped. */
    @Override
    public void progress() {
        hadoop.progress();
        if (localStage != null) {
            localStage.checkRunning();
        }
    }

    /** Counts a batch of input. */
    private Batch received(Batch batch) {
        progress();
        rowsIn += batch.size();
        return batch;
    }

    /** Counts what passes into the task's last step. */
    private BatchSink counted(BatchSink last) {
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                progress();
                rowsOut += batch.size();
                last.accept(batch);
            }

            @Override
            public void finish() throws IOException {
                last.finish();
            }
        };
    }

    /** The file is made at the first row, so a task without rows leaves none. */
    private BatchSink openOutput() {
        long memoryBytes = plan.output().claimMemory(budget);
        return counted(new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                if (writer == null) {
                    writer = plan.output() instanceof Output.Files files
                                    && !files.partitionColumns().isEmpty()
                            ? new PartitionedSink(
                                    files.schema(),
                                    files.partitionColumns(),
                                    (folder, schema) -> openFile(new Path(workFolder, folder), memoryBytes))
                            : openFile(workFolder, memoryBytes);
                }
                writer.accept(batch);
            }

            @Override
            public void finish() throws IOException {
                if (writer != null) {
                    writer.finish();
                    unfinishedFile = null;
                }
            }
        });
    }

    private BatchSink openFile(Path folder, long memoryBytes) throws IOException {
        String name = fileName(plan, phase, fileNumber);
        BatchSink sink = plan.output().open(create(new Path(folder, name)), memoryBytes, conf);
        if (sink instanceof ArrowBatchWriter arrow && plan.output() instanceof Output.Files files) {
            String stem = name.substring(0, name.length() - files.fileSuffix().length());
            arrow.countIn(metrics);
            AtomicInteger sequels = new AtomicInteger();
            arrow.continueIn(
                    () -> create(new Path(
                            folder,
                            String.format(
                                    Locale.ROOT, "%s_%05d%s", stem, sequels.incrementAndGet(), files.fileSuffix()))),
                    files.write().options());
        }
        return sink;
    }

    /** Refusing to overwrite turns a partition whose rows did not come together into an error, not a loss. */
    private OutputStream create(Path file) throws IOException {
        OutputStream out = HadoopPaths.fileSystem(file, conf).create(file, false);
        unfinishedFile = out;
        return out;
    }

    TaskSummary summary() throws IOException {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        long blockBytes = writer instanceof BlockFileWriter blocks ? blocks.decodedBytes() : 0;
        return new TaskSummary(
                new RunRecord.Task(phase, index, rowsIn, rowsOut, millis),
                blockBytes,
                rowsKept,
                readLog.finish(input, rowsIn),
                System.currentTimeMillis());
    }

    @Override
    public void close() throws IOException {
        try (spillSpace;
                readLog) {
            if (unfinishedFile != null) {
                unfinishedFile.close();
            }
        }
    }
}
