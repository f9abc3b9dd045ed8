package io.millrace.jobs.lower;

import io.millrace.columnar.sort.ExternalSorter;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.stage.AggregateShuffle;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.Step;
import io.millrace.tuning.EarlierRuns;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** The rules for how many tasks a stage gets, and how much memory each part of a task. */
final class Sizing {
    static final long CLUSTER_SPLIT_BYTES = 256 * ByteSize.MIB;
    private static final long MAX_LOCAL_SPLIT_BYTES = ByteSize.GIB;
    private static final long MIN_LOCAL_SPLIT_BYTES = ByteSize.MIB;
    private static final long CLUSTER_REDUCER_BYTES = ByteSize.GIB;
    private static final long MIN_LOCAL_REDUCER_BYTES = 8 * ByteSize.MIB;

    /** On a cluster each task leaves a file for the NameNode to remember, so a thread is worth more. */
    private static final long MIN_MASTER_SPLIT_BYTES = 16 * ByteSize.MIB;

    private static final long MIN_MASTER_REDUCER_BYTES = 64 * ByteSize.MIB;

    static final int FILES_PER_MAP = 1000;

    /** A stage on a cluster that would need more maps or reducers than this gets larger ones. */
    private static final int MANY_TASKS = 2000;

    /** Where tasks would wait for each other's containers, one may take the share of this many. */
    private static final int MOST_MERGED_TASKS = 4;

    /** Each needs a bucket, and with more buckets a map's blocks would hold a few rows each. */
    private static final int MAX_REDUCERS = 10_000;

    private static final int MAX_CLUSTER_MAPS = 1_000_000;

    /** The local runner keeps a copy of the configuration for every task. */
    private static final int MAX_LOCAL_MAPS = 5000;

    /** A bucket's hash table should stay near the processor's cache; more buckets make the shuffle's blocks small. */
    private static final long BUCKET_BYTES = 32 * ByteSize.MIB;

    private static final int MAX_BUCKETS = 4096;
    private static final long MAX_LOCAL_SORT_BUFFER_BYTES = 256 * ByteSize.MIB;

    /** A cluster's splits are not cut to fit the buffer, and a map that overflows it writes its output twice. */
    private static final long MAX_CLUSTER_SORT_BUFFER_BYTES = ByteSize.GIB;

    /** Partial aggregation usually leaves little to sort, and an unused buffer still costs time to clear. */
    private static final long AGGREGATE_SORT_BUFFER_BYTES = 32 * ByteSize.MIB;

    private final Machines machines;
    private final Overrides overrides;
    private final Configuration conf;
    private final Precedents precedents;

    /** A size, with the reason for it. */
    record Choice(long value, String reason) {}

    Sizing(Machines machines, Overrides overrides, Configuration conf, Precedents precedents) {
        this.precedents = precedents;
        this.machines = machines;
        this.overrides = overrides;
        this.conf = conf;
    }

    /** Whether a better estimate of these bytes could lower the number of reducers by enough to be worth a sample. */
    boolean isReducerCountInDoubt(double bytes) {
        return overrides.reducers().isEmpty() && !machines.local() && bytes > CLUSTER_REDUCER_BYTES;
    }

    Optional<Precedent> precedent(List<Flow> sides) {
        return precedents.of(sides);
    }

    /** A flow that is about to be shuffled, with the size that its last run suggests. */
    Flow learned(Flow sent) {
        return precedent(List.of(sent))
                .map(known -> sent.withEstimate(sent.estimate().withSize(known.rows(), known.bytes())))
                .orElse(sent);
    }

    /** The megabytes of a reducer's container, if it should have more than usual. */
    Optional<Choice> largerContainer(Flow flow) {
        Shuffle shuffle = flow.shuffle();
        // A given budget would not follow its container.
        if (shuffle == null
                || machines.local()
                || Settings.TASK_MEMORY.get(conf).isPresent()) {
            return Optional.empty();
        }
        long usual = usualContainerMegabytes();
        return precedent(List.of(flow))
                .map(known -> new Choice(
                        Math.min(
                                precedents.mostContainerMegabytes(),
                                known.reduceContainerMegabytes(shuffle.reducers(), usual)),
                        EarlierRuns.CONTAINER_REASON + "reducers needed in run "
                                + known.earlier().runId()))
                .filter(choice -> choice.value() > usual);
    }

    Sizing withReduceContainer(long megabytes) {
        long heapBytes = machines.reduceHeapBytes() * megabytes / usualContainerMegabytes();
        return new Sizing(
                new Machines(false, 0, machines.mapHeapBytes(), heapBytes, machines.containers()),
                overrides,
                conf,
                precedents);
    }

    private long usualContainerMegabytes() {
        return new JobConf(conf).getMemoryRequired(TaskType.REDUCE);
    }

    Choice reducers(double bytes) {
        if (overrides.reducers().isPresent()) {
            return new Choice(overrides.reducers().getAsInt(), "given by --reducers or the profile");
        }
        String size = ByteSize.format((long) bytes);
        if (machines.local()) {
            return new Choice(
                    clamp(bytes / MIN_LOCAL_REDUCER_BYTES, machines.slots()),
                    "up to " + size + " to reduce, on " + machines.slots() + " local slots");
        }
        if (bytes <= (double) machines.slots() * CLUSTER_REDUCER_BYTES) {
            return new Choice(
                    clamp(bytes / MIN_MASTER_REDUCER_BYTES, machines.slots()),
                    "about " + size + " to reduce, on up to " + machines.slots() + " cores");
        }
        long each =
                Math.max(taskBytes(bytes, CLUSTER_REDUCER_BYTES, TaskType.REDUCE, 1), (long) (bytes / MAX_REDUCERS));
        return new Choice(
                clamp(bytes / each, MAX_REDUCERS),
                "about " + size + " to reduce, at " + ByteSize.format(each) + " each");
    }

    /**
     * One task's share of these bytes on a cluster. Every reducer fetches from every map, so beyond {@link #MANY_TASKS}
     * both grow by the square root of the data, and a fetch gets no smaller.
     */
    private long taskBytes(double bytes, long usualBytes, TaskType type, int inputs) {
        double tasks = bytes / usualBytes;
        return (long) Math.ceil(usualBytes * Math.max(mergedTasks(tasks, type, inputs), Math.sqrt(tasks / MANY_TASKS)));
    }

    /** How many of these tasks one container should run. Those of a later wave would each start a JVM for no gain. */
    private double mergedTasks(double tasks, TaskType type, int inputs) {
        // So few are not worth asking YARN.
        if (tasks <= 2) {
            return 1;
        }
        // Each input is cut on its own, so each but one may round up to another task.
        int containers = Math.max(1, machines.containers().applyAsInt(type) - (inputs - 1));
        return Math.max(1, Math.min(MOST_MERGED_TASKS, tasks / containers));
    }

    private long clusterSplitBytes(Flow flow) {
        long storedBytes = flow.storedBytes();
        // What is too much for the application master is worth two containers.
        long most = storedBytes > CLUSTER_SPLIT_BYTES / 2 ? storedBytes / 2 + 1 : Long.MAX_VALUE;
        return Math.min(
                most,
                taskBytes(
                        (double) storedBytes,
                        CLUSTER_SPLIT_BYTES,
                        TaskType.MAP,
                        flow.inputs().size()));
    }

    /** Enough buckets that each one's table is small, given the heap that all the tables would take together. */
    int bucketsPerReducer(double tableBytes, int reducers) {
        long bucketBytes = Math.max(ByteSize.MIB, Math.min(BUCKET_BYTES, reduceBudget() / 4));
        return (int) clamp(tableBytes / reducers / bucketBytes, MAX_BUCKETS / reducers);
    }

    /** About how many tasks the end of this flow runs in. */
    long likelyTasks(Flow flow) {
        Shuffle shuffle = flow.shuffle();
        if (shuffle != null) {
            return shuffle.reducers();
        }
        return machines.local()
                ? machines.slots()
                : clamp((double) flow.storedBytes() / clusterSplitBytes(flow), MAX_CLUSTER_MAPS);
    }

    int bucketsToSort(Estimate rows, int reducers) {
        return bucketsPerReducer((double) ExternalSorter.peakBytes((long) rows.rows(), (long) rows.bytes()), reducers);
    }

    Choice splitBytes(Flow flow, Source source, Placement placement) {
        long storedBytes = source.storedBytes();
        if (overrides.splitBytes().isPresent()) {
            checkMapCount(storedBytes, overrides.splitBytes().getAsLong());
            return new Choice(overrides.splitBytes().getAsLong(), "given by --split-size or the profile");
        }
        long files = source.filesToOpen();
        if (placement.host() == Placement.Host.MASTER) {
            double worthwhile = Math.max((double) storedBytes / MIN_MASTER_SPLIT_BYTES, 4.0 * files / FILES_PER_MAP);
            long tasks = clamp(worthwhile, placement.threads());
            return new Choice(storedBytes / tasks + 1, "even shares for up to " + placement.threads() + " threads");
        }
        if (!machines.local() && !placement.inDriver()) {
            double maps = Math.ceil((double) files / FILES_PER_MAP);
            long shareOfFiles =
                    Math.max(1, storedBytes / clamp(Math.rint(maps / mergedTasks(maps, TaskType.MAP, 1)), MANY_TASKS));
            return files > FILES_PER_MAP && shareOfFiles < clusterSplitBytes(flow)
                    ? new Choice(shareOfFiles, files + " small files take longer to open than to read")
                    : new Choice(clusterSplitBytes(flow), "every container starts a JVM, so tasks are few and large");
        }
        double largest = MAX_LOCAL_SPLIT_BYTES;
        if (!placement.inDriver() && flow.shuffle() != null && !(flow.shuffle() instanceof AggregateShuffle)) {
            // Hadoop rewrites the output of a map that overflows its sort buffer.
            double shuffledPerStoredByte = Math.max(1, flow.shuffledBytes() / Math.max(1, flow.storedBytes()));
            largest = sortBufferLimit(flow) / shuffledPerStoredByte;
        }
        int threads = placement.threads();
        long tasks = threads * clamp(storedBytes / largest / threads, Integer.MAX_VALUE);
        return new Choice(
                Math.max(MIN_LOCAL_SPLIT_BYTES, (storedBytes + tasks - 1) / tasks),
                "even shares for " + threads + " local slots");
    }

    private void checkMapCount(long storedBytes, long splitBytes) {
        long most = machines.local() ? MAX_LOCAL_MAPS : MAX_CLUSTER_MAPS;
        if (storedBytes / splitBytes > most) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--split-size " + splitBytes + " would make " + storedBytes / splitBytes
                            + " maps of one input, and the limit is " + most + ". Give a size of at least "
                            + (storedBytes / most / ByteSize.KIB + 1) + "k.");
        }
    }

    /** The most heap that a broadcast table may take while it is built. */
    long broadcastLimit() {
        long fitting = (long) (0.6 * mapOperatorBytes() * machines.tasksPerHeap());
        return Settings.BROADCAST_MEMORY.get(conf).orElse(Math.min(fitting, Settings.BROADCAST_MEMORY.max()));
    }

    long mapBudget(Flow flow) {
        return Math.max(0, mapOperatorBytes() - flow.broadcastBytes() / machines.tasksPerHeap());
    }

    /** Local reducers find the maps' tables still in the heap. */
    long reduceBudget(Flow flow) {
        boolean holdsTables =
                machines.local() || flow.reduceSteps().stream().anyMatch(Step.BroadcastJoin.class::isInstance);
        long tables = holdsTables ? flow.broadcastBytes() / machines.tasksPerHeap() : 0;
        return Math.max(reduceBudget() / 4, reduceBudget() - tables);
    }

    boolean reducerCanHold(long tableBytes) {
        return tableBytes <= 0.6 * reduceBudget() * machines.tasksPerHeap();
    }

    private long reduceBudget() {
        return Settings.TASK_MEMORY.get(conf).orElse(Machines.operatorBytes(machines.reduceHeapBytes()));
    }

    long mapOperatorBytes() {
        return Settings.TASK_MEMORY.get(conf).orElse(Machines.operatorBytes(machines.mapHeapBytes()));
    }

    /** Hadoop's buffers on both sides of the shuffle. */
    List<Decision> shuffleTuning(Flow flow, int maps) {
        long wanted = (long) (2 * flow.shuffledBytes() / maps);
        long sortMegabytes = clamp((double) Math.min(wanted, sortBufferLimit(flow)) / ByteSize.MIB, Integer.MAX_VALUE);
        return List.of(
                new Decision(
                        MRJobConfig.IO_SORT_MB,
                        Long.toString(sortMegabytes),
                        "a map's likely output, within a fifth of its heap"),
                new Decision(
                        MRJobConfig.MAP_SORT_SPILL_PERCENT,
                        "0.9",
                        "a few large records sort in no time, so spilling can start late"),
                new Decision(MRJobConfig.IO_SORT_FACTOR, "100", "merge in one pass"),
                new Decision(MRJobConfig.MAP_OUTPUT_COMPRESS, "false", "blocks are already compressed"),
                new Decision(
                        MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES,
                        Long.toString(Machines.hadoopBufferBytes(machines.reduceHeapBytes())),
                        "a fifth of a reducer's heap holds fetched blocks"),
                new Decision(MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, "1.0", "all of that fifth is for fetching"),
                new Decision(
                        MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT,
                        "1.0",
                        "blocks that fit it are never written to disk"));
    }

    private long sortBufferLimit(Flow flow) {
        long cap = flow.shuffle() instanceof AggregateShuffle aggregate
                        && aggregate.phase().lanes(aggregate.spec()).sendsOnlyStates()
                ? AGGREGATE_SORT_BUFFER_BYTES
                : machines.local() ? MAX_LOCAL_SORT_BUFFER_BYTES : MAX_CLUSTER_SORT_BUFFER_BYTES;
        return Math.min(cap, Machines.hadoopBufferBytes(machines.mapHeapBytes()));
    }

    /** Rounds up into the range from 1 to {@code most}. */
    private static long clamp(double wanted, long most) {
        return Math.max(1, Math.min(most, (long) Math.ceil(wanted)));
    }
}
