package io.millrace.tuning.sort;

import io.millrace.tuning.merge.LoserTree;
import io.millrace.tuning.merge.MergePasses;
import io.millrace.tuning.merge.Segment;
import io.millrace.tuning.merge.SegmentReader;
import io.millrace.tuning.merge.SortedRecords;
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

    /** What a file holds for each partition. */
    private interface Content {
        void write(int partition, SpillWriter writer) throws IOException, InterruptedException;
    }

    void spill(RecordStore store) throws IOException {
        reporter.incrCounter(SortCounter.SPILLS, 1);
        addRun(sorted(store), fileBytes(store));
    }

    /** Writes a record that is too large for memory from where the mapper serialised it. */
    void spillAlone(RecordBatch<?, ?> batch, int record) throws IOException {
        reporter.incrCounter(SortCounter.SPILLS, 1);
        int start = batch.start(record);
        int keyLength = batch.valueStart(record) - start;
        int length = batch.start(record + 1) - start;
        addRun(
                (partition, writer) -> {
                    if (partition == batch.partition(record)) {
                        writer.append(batch.bytes(), start, keyLength, length - keyLength);
                    }
                },
                length);
    }

    private void addRun(Content content, long bytes) throws IOException {
        countRun();
        spills.add(write(content, newTemporary(bytes), null));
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
        // A fold on bytes is cheap enough for any merge, also of records that are still in memory.
        if (!spills.isEmpty() && combiner != null && output.fold() == null) {
            if (!last.isEmpty()) {
                addRun(sorted(last), fileBytes(last));
            }
            reduceToOneMerge();
            publish(merged(spills, null, runs >= limits.spillsToCombine() ? combiner : null), 0);
            return;
        }
        if (!last.isEmpty()) {
            countRun();
        }
        reduceToOneMerge();
        publish(spills.isEmpty() ? sorted(last) : merged(spills, sort(last), combiner), fileBytes(last));
    }

    private void reduceToOneMerge() throws IOException {
        MergePasses.narrow(spills, limits.mergeFactor(), group -> {
            Spill merged = write(merged(group, null, null), newTemporary(totalBytes(group)), null);
            group.forEach(spill -> delete(spill.path()));
            return merged;
        });
    }

    private StoredRecords sort(RecordStore store) {
        reporter.incrCounter(TaskCounter.COMBINE_INPUT_RECORDS, store.folded());
        return store.sorted(reporter);
    }

    private Content sorted(RecordStore store) {
        StoredRecords records = sort(store);
        return (partition, writer) -> {
            if (!records.open(partition)) {
                return;
            }
            if (combiner == null) {
                writer.appendAll(new ExpandedRecords(records));
            } else {
                combiner.combine(records, writer);
            }
        };
    }

    private Content merged(List<Spill> files, @Nullable StoredRecords newest, @Nullable Combiner<?, ?> through) {
        return (partition, writer) -> {
            List<SortedRecords> sources = new ArrayList<>();
            try {
                for (Spill spill : files) {
                    Segment segment = spill.segment(partition);
                    if (!segment.isEmpty()) {
                        sources.add(new SegmentReader(segment, output.codec(), job));
                    }
                }
                if (newest != null && newest.open(partition)) {
                    sources.add(new ExpandedRecords(newest));
                }
                SortedRecords all = new LoserTree(sources, output.order());
                if (through == null) {
                    writer.appendAll(all);
                } else if (!sources.isEmpty()) {
                    through.combine(all, writer);
                }
            } finally {
                IOUtils.closeStreams(sources.toArray(new Closeable[0]));
            }
        };
    }

    private Spill write(Content content, Path path, @Nullable Progress phase) throws IOException {
        try (SpillWriter writer = new SpillWriter(local.getRaw(), path, output, reporter)) {
            for (int partition = 0; partition < output.partitions(); partition++) {
                writer.startSegment();
                content.write(partition, writer);
                writer.endSegment();
                if (phase != null) {
                    phase.set((partition + 1f) / output.partitions());
                }
            }
            reporter.incrCounter(TaskCounter.SPILLED_RECORDS, writer.records());
            return writer.written();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted in the combiner", e);
        }
    }

    private void publish(Content content, long bytesInMemory) throws IOException {
        Path path = names.getOutputFileForWrite(withSegments(totalBytes(spills) + bytesInMemory));
        Spill result = write(content, path, sortPhase);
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
