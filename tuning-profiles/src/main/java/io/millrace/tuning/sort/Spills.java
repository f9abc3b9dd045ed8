package io.millrace.tuning.sort;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.util.Progress;
import org.jspecify.annotations.Nullable;

/** A task's sorted files, oldest first, and their merge into its output. Used by one thread at a time. */
final class Spills {
    private static final FsPermission READABLE_BY_SHUFFLE = new FsPermission((short) 0640);
    /** An allowance for each segment's end mark, checksum and codec header, when asking for disk space. */
    private static final int SEGMENT_BYTES = 150;

    private final JobConf job;
    private final Task.TaskReporter reporter;
    private final Progress sortPhase;
    private final MapOutputFile names;
    private final LocalFileSystem local;
    private final MapOutput<?, ?> output;
    private final Limits limits;
    private final @Nullable Combiner<?, ?> combiner;

    private final List<Spill> spills = new ArrayList<>();
    private final List<Path> temporaries = new ArrayList<>();
    private int runs;

    Spills(MapOutputCollector.Context context, MapOutput<?, ?> output, Limits limits)
            throws IOException, ClassNotFoundException {
        this.output = output;
        this.limits = limits;
        job = context.getJobConf();
        reporter = context.getReporter();
        sortPhase = context.getMapTask().getSortPhase();
        names = context.getMapTask().getMapOutputFile();
        local = FileSystem.getLocal(job);
        combiner = Combiner.of(context, output);
    }

    void spill(RecordStore store) throws IOException {
        reporter.incrCounter(SortCounter.SPILLS, 1);
        addRun(store.sorted(reporter), combiner, fileBytes(store));
    }

    void spillAlone(SingleRecord record) throws IOException {
        reporter.incrCounter(SortCounter.SPILLS, 1);
        addRun(record, null, (long) record.keyLength + record.valueLength);
    }

    private void addRun(SortedRecords records, @Nullable Combiner<?, ?> through, long bytes) throws IOException {
        countRun();
        spills.add(write(records, through, newTemporary(bytes), null));
    }

    private void countRun() throws IOException {
        if (++runs > limits.mostSpills()) {
            throw new IOException("Too many spill files got created: " + Limits.MOST_SPILLS + " allows "
                    + limits.mostSpills() + ". Raise it, or " + MRJobConfig.IO_SORT_MB + ".");
        }
    }

    /** A combiner's input can be far larger than any disk, where the store has only counted repeats. */
    private long fileBytes(RecordStore store) {
        return combiner == null ? store.fileBytes() : Math.min(store.fileBytes(), store.bytes());
    }

    /** Writes the output file and its index from the spills and the records still in memory. */
    void finish(RecordStore last) throws IOException {
        boolean hasSpilled = !spills.isEmpty();
        if (hasSpilled && combiner != null && !last.isEmpty()) {
            addRun(last.sorted(reporter), combiner, fileBytes(last));
            publish(merge(null, 0, runs >= limits.spillsToCombine() ? combiner : null));
            return;
        }
        if (!last.isEmpty()) {
            countRun();
        }
        boolean combine = !hasSpilled || runs >= limits.spillsToCombine();
        publish(merge(last.sorted(reporter), fileBytes(last), combine ? combiner : null));
    }

    private Spill merge(@Nullable SortedRecords inMemory, long memoryBytes, @Nullable Combiner<?, ?> through)
            throws IOException {
        reduceToOneMerge();
        Path path = names.getOutputFileForWrite(withSegments(totalBytes(spills) + memoryBytes));
        return merge(spills, inMemory, through, path, sortPhase);
    }

    /** Merges only neighbours, which keeps ties in order, and no more of them than it must. */
    private void reduceToOneMerge() throws IOException {
        for (int first = 0; spills.size() > limits.mergeFactor(); first++) {
            int width = Math.min(limits.mergeFactor(), spills.size() - limits.mergeFactor() + 1);
            if (first + width > spills.size()) {
                first = 0;
            }
            List<Spill> group = spills.subList(first, first + width);
            Spill merged = merge(group, null, null, newTemporary(totalBytes(group)), null);
            for (Spill spill : group) {
                delete(spill.path());
            }
            group.clear();
            spills.add(first, merged);
        }
    }

    private Spill merge(
            List<Spill> files,
            @Nullable SortedRecords inMemory,
            @Nullable Combiner<?, ?> through,
            Path path,
            @Nullable Progress phase)
            throws IOException {
        List<SpillReader> readers = new ArrayList<>();
        try {
            for (Spill spill : files) {
                readers.add(new SpillReader(local.getRaw(), spill, output.codec(), job));
            }
            List<SortedRecords> sources = new ArrayList<>(readers);
            if (inMemory != null) {
                sources.add(inMemory);
            }
            SortedRecords all = sources.size() == 1 ? sources.get(0) : new MergedRecords(sources, output.order());
            return write(all, through, path, phase);
        } finally {
            IOUtils.closeStreams(readers.toArray(new Closeable[0]));
        }
    }

    private Spill write(SortedRecords records, @Nullable Combiner<?, ?> through, Path path, @Nullable Progress phase)
            throws IOException {
        try (SpillWriter writer = new SpillWriter(local.getRaw(), path, output, reporter)) {
            for (int partition = 0; partition < output.partitions(); partition++) {
                writer.startSegment();
                if (records.open(partition)) {
                    if (through == null) {
                        writer.appendAll(records);
                    } else {
                        through.combine(records, writer);
                    }
                }
                writer.endSegment();
                if (phase != null) {
                    phase.set((partition + 1f) / output.partitions());
                }
            }
            reporter.incrCounter(TaskCounter.SPILLED_RECORDS, writer.records());
            return writer.written();
        }
    }

    private void publish(Spill result) throws IOException {
        Path index =
                names.getOutputIndexFileForWrite((long) output.partitions() * MapTask.MAP_OUTPUT_INDEX_RECORD_LENGTH);
        result.index().writeToFile(index, job);
        reporter.incrCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES, result.bytes());
        if (!READABLE_BY_SHUFFLE.equals(READABLE_BY_SHUFFLE.applyUMask(FsPermission.getUMask(job)))) {
            local.getRaw().setPermission(result.path(), READABLE_BY_SHUFFLE);
            local.getRaw().setPermission(index, READABLE_BY_SHUFFLE);
        }
        sortPhase.complete();
    }

    private Path newTemporary(long bytes) throws IOException {
        Path path = names.getSpillFileForWrite(temporaries.size(), withSegments(bytes));
        temporaries.add(path);
        return path;
    }

    private long withSegments(long bytes) {
        return bytes + (long) output.partitions() * SEGMENT_BYTES;
    }

    private static long totalBytes(List<Spill> files) {
        long total = 0;
        for (Spill spill : files) {
            total += spill.bytes();
        }
        return total;
    }

    void deleteAll() {
        for (Path path : temporaries) {
            delete(path);
        }
        temporaries.clear();
        spills.clear();
    }

    /** A file that stays is no reason to fail: Hadoop removes the task's directory later. */
    private void delete(Path path) {
        local.pathToFile(path).delete();
    }
}
