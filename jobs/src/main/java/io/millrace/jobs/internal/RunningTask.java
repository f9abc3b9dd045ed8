package io.millrace.jobs.internal;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ErrorCode;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.Split;
import io.millrace.formats.output.PartitionedSink;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TaskResources;
import io.millrace.skewjoin.JoinTable;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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

    RunningTask(
            StagePlan plan,
            RunRecord.Phase phase,
            int index,
            Configuration conf,
            Path workFolder,
            Progressable hadoop) {
        this.plan = plan;
        this.phase = phase;
        this.index = index;
        this.conf = conf;
        this.workFolder = workFolder;
        this.hadoop = hadoop;
        this.localStage = LocalStage.find(plan.id());
        this.budget = new MemoryBudget(phase == RunRecord.Phase.MAP ? plan.mapBudgetBytes() : plan.reduceBudgetBytes());
        this.readLog = new TaskReadLog(plan, index, conf);
        this.spillSpace = new SpillSpace(conf, this, metrics);
    }

    /** Runs one map of a stage that has no shuffle, on this thread and without Hadoop. */
    public static TaskSummary mapInDriver(StagePlan plan, StageSplit split, Configuration conf, Path outputFolder)
            throws IOException {
        try (RunningTask task =
                new RunningTask(plan, RunRecord.Phase.MAP, split.index(), conf, outputFolder, () -> {})) {
            task.map(split, task.openOutput(), progress -> {});
            return task.summary();
        }
    }

    /** The name of a part file. It is the same for every attempt of a task, and differs between runs. */
    public static String fileName(StagePlan plan, RunRecord.Phase phase, int index) {
        String number = Integer.toString(index);
        return "part-" + (phase == RunRecord.Phase.MAP ? "m-" : "r-") + "0".repeat(Math.max(0, 5 - number.length()))
                + number + "-" + plan.id() + plan.output().fileSuffix();
    }

    /** Pushes a split through its input's steps. {@code afterBatch} hears of the reader's progress. */
    void map(StageSplit split, BatchSink last, DoubleConsumer afterBatch) throws IOException {
        input = split.input();
        BatchSink first = Step.chain(plan.mapSteps().get(input), this, last);
        try (BatchReader reader = split.split().open(conf, readLog)) {
            reader.drainTo(batch -> {
                first.accept(received(batch));
                afterBatch.accept(reader.progress());
            });
            first.finish();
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

    StagePlan plan() {
        return plan;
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

    /** Tells Hadoop that the task is alive, and ends it if a local stage has been stopped. */
    @Override
    public void progress() {
        hadoop.progress();
        if (localStage != null) {
            localStage.checkRunning();
        }
    }

    /** Counts a batch of input. */
    Batch received(Batch batch) {
        progress();
        rowsIn += batch.size();
        return batch;
    }

    /** Counts what passes into the task's last step. */
    BatchSink counted(BatchSink last) {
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
    BatchSink openOutput() {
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
        Path file = new Path(folder, fileName(plan, phase, index));
        // Refusing to overwrite turns a partition whose rows did not come together into an error, not a loss.
        unfinishedFile = file.getFileSystem(conf).create(file, false);
        return plan.output().open(unfinishedFile, memoryBytes, conf);
    }

    TaskSummary summary() throws IOException {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        long blockBytes = writer instanceof BlockFileWriter blocks ? blocks.decodedBytes() : 0;
        return new TaskSummary(
                new RunRecord.Task(phase, index, rowsIn, rowsOut, millis), blockBytes, readLog.finish(input, rowsIn));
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
