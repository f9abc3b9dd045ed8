package io.millrace.jobs.lower;

import io.millrace.core.ByteSize;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.jspecify.annotations.Nullable;

/** Decides which stages are too small to be worth a job. */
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

    private final Machines machines;
    private final boolean isQuery;
    private final long smallBytes;

    Placing(Machines machines, Overrides overrides, Configuration conf, boolean isQuery) {
        this.machines = machines;
        this.isQuery = isQuery;
        // A template's local job starts at once, and its counters are what advice is drawn from.
        boolean needsJobs = (!isQuery && (machines.local() || overrides.hasQueue()))
                || overrides.reducers().isPresent()
                || overrides.splitBytes().isPresent()
                // Spills are encrypted with a key that only a job has.
                || CryptoUtils.isEncryptedSpillEnabled(conf);
        smallBytes = needsJobs ? 0 : Settings.DRIVER_STAGE_SIZE.get(conf).orElse(SMALL_STAGE_BYTES);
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
    Placement place(Flow flow, boolean scanInDriver, @Nullable Path folder) {
        int threads = machines.local() ? machines.slots() : Runtime.getRuntime().availableProcessors();
        boolean mayWrite = folder == null
                || PLAIN_FILE_SYSTEMS.contains(String.valueOf(folder.toUri().getScheme()));
        if (mayWrite && isSmall(flow)) {
            return new Placement(true, Math.min(threads, Placement.smallShares()), Placement.Memory.SMALL_SHARE);
        }
        boolean inDriver = scanInDriver || (mayWrite && isShortLocalScan(flow));
        boolean isShared = isQuery && (inDriver || machines.local());
        return new Placement(inDriver, threads, isShared ? Placement.Memory.TASK_SLOTS : Placement.Memory.UNSHARED);
    }

    /** What is left of a small share for one task's operators. */
    static long smallBudget(Flow flow, Placement placement) {
        return (Placement.smallShareBytes() - Placement.heldBlockBytes() - flow.broadcastBytes()) / placement.threads();
    }

    /** A local job would use the same cores, and setting it up would be much of the time. */
    private boolean isShortLocalScan(Flow flow) {
        return smallBytes > 0
                && machines.local()
                && flow.shuffle() == null
                && flow.storedBytes() <= DRIVER_SCAN_BYTES
                && flow.mostPairs() <= MAX_DRIVER_PAIRS;
    }

    /** The driver has only its own threads to wait for the NameNode with. */
    private static boolean opensFewFiles(Flow flow) {
        return flow.inputs().stream()
                        .mapToLong(input -> input.source().filesToOpen())
                        .sum()
                <= Sizing.FILES_PER_MAP;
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
