package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import io.millrace.jobs.lower.Placement.Host;
import io.millrace.jobs.lower.Placement.Memory;
import io.millrace.jobs.stage.Shuffle;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** Decides which stages are too small to be worth a job, or a JVM for each task. */
final class Placing {
    /** The driver scans a side of up to this size sooner than a cluster could start a job for it. */
    private static final long DRIVER_SCAN_BYTES = 256 * ByteSize.MIB;

    private static final long SMALL_STAGE_BYTES = 32 * ByteSize.MIB;
    /** Small inputs can still join to more rows than a stage of a second or so makes. */
    private static final long MAX_DRIVER_PAIRS = 20_000_000;
    /** Rows in batches take about this many times their stored size. */
    private static final int EXPANSION = 4;
    /** Elsewhere, only the store's committer may write a result. */
    private static final Set<String> PLAIN_FILE_SYSTEMS = Set.of("file", "hdfs", "viewfs");

    /** A thread gets through the input of this many containers in the time that their JVMs take to start and warm up. */
    private static final int MAPS_PER_THREAD = 3;

    /** Even where containers would be no faster, a master takes on only so much, since its failure loses all of it. */
    private static final int MOST_MAPS_PER_THREAD = 16;

    private final Machines machines;
    private final boolean isQuery;
    private final String defaultScheme;
    private final long smallBytes;
    private final long mostThreadedBytes;

    Placing(Machines machines, Overrides overrides, Configuration conf, boolean isQuery) {
        this.machines = machines;
        this.isQuery = isQuery;
        defaultScheme = FileSystem.getDefaultUri(conf).getScheme();
        // Only Hadoop's tasks encrypt their shuffle, and have a copy each of a function that may not be thread-safe.
        boolean needsTasks = CryptoUtils.isEncryptedSpillEnabled(conf)
                || overrides.hasUserCode()
                || overrides.splitBytes().isPresent()
                || overrides.reducers().orElse(1) > 1;
        boolean needsJobs = needsTasks
                || overrides.reducers().isPresent()
                || (!isQuery && !machines.local() && overrides.hasQueue());
        smallBytes = needsJobs ? 0 : Settings.DRIVER_STAGE_SIZE.get(conf).orElse(SMALL_STAGE_BYTES);
        long threadedBytes = Sizing.CLUSTER_SPLIT_BYTES
                * (machines.local() ? MAPS_PER_THREAD : MOST_MAPS_PER_THREAD)
                * machines.slots();
        if (machines.local()) {
            mostThreadedBytes = smallBytes > 0 ? threadedBytes : 0;
        } else {
            mostThreadedBytes = needsTasks
                    ? 0
                    : Math.min(threadedBytes, conf.getLong(MRJobConfig.JOB_UBERTASK_MAXBYTES, threadedBytes));
        }
    }

    /** Whether the driver can run the flow's maps, where their result is only collected for a later stage. */
    boolean canScan(Flow flow) {
        return flow.shuffle() == null
                && (machines.local()
                        || (flow.storedBytes() <= DRIVER_SCAN_BYTES
                                && opensFewFiles(flow)
                                && flow.mostPairs() <= MAX_DRIVER_PAIRS
                                && flow.broadcastBytes() <= Placement.smallShareBytes()));
    }

    /** {@code folder} is null for blocks. */
    Placement place(Flow flow, boolean scanInDriver, boolean needsLargerReducers, @Nullable Path folder) {
        int threads = machines.local() ? machines.slots() : Runtime.getRuntime().availableProcessors();
        boolean mayWrite = folder == null
                || PLAIN_FILE_SYSTEMS.contains(
                        Objects.requireNonNullElse(folder.toUri().getScheme(), defaultScheme));
        // Only a query shares its JVM with others, and only on a cluster is the driver's heap meant for less than
        // tasks.
        if (mayWrite && (isQuery || !machines.local()) && isSmall(flow)) {
            return new Placement(Host.DRIVER, Math.min(threads, Placement.smallShares()), Memory.SMALL_SHARE);
        }
        if (scanInDriver) {
            return isQuery
                    ? new Placement(Host.DRIVER, threads, Memory.TASK_SLOTS)
                    : new Placement(Host.DRIVER_SCAN, threads, Memory.UNSHARED);
        }
        boolean isThreaded =
                mayWrite && !needsLargerReducers && mostThreadedBytes > 0 && flow.storedBytes() <= mostThreadedBytes;
        if (machines.local()) {
            return new Placement(
                    isThreaded ? Host.DRIVER : Host.JOB, threads, isQuery ? Memory.TASK_SLOTS : Memory.UNSHARED);
        }
        return new Placement(
                isThreaded && fitsMaster(flow) ? Host.MASTER : Host.JOB, machines.slots(), Memory.UNSHARED);
    }

    /** What is left of a small share for one task's operators. */
    static long smallBudget(Flow flow, Placement placement) {
        return (Placement.smallShareBytes() - Placement.heldBlockBytes() - flow.broadcastBytes()) / placement.threads();
    }

    /** Whether the master's threads end no later than all the containers that the cluster could start. */
    private boolean fitsMaster(Flow flow) {
        Shuffle shuffle = flow.shuffle();
        double maps = Math.max(
                (double) flow.storedBytes() / Sizing.CLUSTER_SPLIT_BYTES,
                (double) filesToOpen(flow) / Sizing.FILES_PER_MAP);
        double mapsPerThread = maps / machines.slots();
        if ((shuffle != null && shuffle.reducers() > machines.slots()) || mapsPerThread > MOST_MAPS_PER_THREAD) {
            return false;
        }
        return mapsPerThread <= MAPS_PER_THREAD
                || mapsPerThread
                        <= MAPS_PER_THREAD + maps / machines.containers().applyAsInt(TaskType.MAP);
    }

    /** The driver has only its own threads to wait for the NameNode with. */
    private static boolean opensFewFiles(Flow flow) {
        return filesToOpen(flow) <= Sizing.FILES_PER_MAP;
    }

    private static long filesToOpen(Flow flow) {
        return flow.inputs().stream()
                .mapToLong(input -> input.source().filesToOpen())
                .sum();
    }

    private boolean isSmall(Flow flow) {
        return smallBytes > 0
                && (machines.local() || opensFewFiles(flow))
                && flow.storedBytes() <= smallBytes
                && flow.mostPairs() <= MAX_DRIVER_PAIRS
                && flow.broadcastBytes() <= Placement.smallShareBytes() / 2
                && flow.shuffledBytes() <= 2.0 * Placement.heldBlockBytes()
                && flow.estimate().bytes() <= (double) EXPANSION * smallBytes;
    }
}
