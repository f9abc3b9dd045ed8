package io.millrace.tuning.merge;

import io.millrace.tuning.sort.KeyOrder;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin.Context;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** One reducer's input, merged from the output files of maps that ran on this machine. */
public final class LocalShuffle<K, V> implements Closeable {
    /** Several reducers share a local process, and with it a limit on open files that may be as low as 1,024. */
    private static final int MOST_OPEN_FILES = 128;
    /** What a decompressor holds besides, for the block codecs at their default sizes. */
    private static final int DECOMPRESSOR_BYTES = 1 << 20;

    private final Context<K, V> context;
    private final JobConf job;
    private final KeyOrder order;
    private final List<SegmentReader> readers = new ArrayList<>();
    private final Set<File> temporaryFiles = new HashSet<>();
    private int passes;

    public LocalShuffle(Context<K, V> context) {
        this.context = context;
        job = context.getJobConf();
        order = KeyOrder.of(job.getMapOutputKeyClass(), job.getOutputKeyComparator());
    }

    /** Goes through the task's copy and sort phases. The result is valid until {@link #close}. */
    public RawKeyValueIterator run() throws IOException, InterruptedException {
        List<Segment> segments = verifiedSegments();
        context.getCopyPhase().complete();
        context.getStatus().setPhase(TaskStatus.Phase.SORT);
        context.getReduceTask().statusUpdate(context.getUmbilical());
        context.getMergedMapOutputsCounter().increment(segments.size());
        segments.removeIf(Segment::isEmpty);
        try {
            narrow(segments);
            return open(segments);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * This reducer's segments in the order of their maps. As with Hadoop's copy phase, damage is found before the reducer
     * sees a record: it may act on one at once, or never read as far as the checksum.
     */
    private List<Segment> verifiedSegments() throws IOException {
        Map<Integer, MapOutputFile> outputs = new TreeMap<>();
        context.getLocalMapFiles()
                .forEach((attempt, output) -> outputs.put(attempt.getTaskID().getId(), output));
        int partition = context.getReduceId().getTaskID().getId();
        byte[] scratch = new byte[SegmentReader.BUFFER_BYTES];
        List<Segment> segments = new ArrayList<>();
        for (MapOutputFile output : outputs.values()) {
            Path file = output.getOutputFile();
            Segment segment = Segment.of(file, new SpillRecord(file.suffix(".index"), job).getIndex(partition));
            segment.verify(job, scratch, context.getReporter());
            segments.add(segment);
            context.getShuffledMapsCounter().increment(1);
            context.getReduceShuffleBytes().increment(segment.storedLength());
            context.getCopyPhase().set((float) segments.size() / outputs.size());
        }
        return segments;
    }

    /** Leaves no more segments than can be open at once. */
    private void narrow(List<Segment> segments) throws IOException {
        int width = mergeWidth();
        int excess = segments.size() - width;
        MergePasses.narrow(segments, width, neighbours -> {
            context.getMergePhase().set(1 - (float) (segments.size() - width) / excess);
            return mergeToFile(neighbours);
        });
    }

    /** The budget is the one that Hadoop's shuffle has for map outputs in memory. */
    private int mergeWidth() {
        long heapBytes = job.getLong(
                MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, Runtime.getRuntime().maxMemory());
        double budgetBytes = (double) heapBytes
                * job.getFloat(
                        MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, MRJobConfig.DEFAULT_SHUFFLE_INPUT_BUFFER_PERCENT);
        int readerBytes = SegmentReader.BUFFER_BYTES + (context.getCodec() == null ? 0 : DECOMPRESSOR_BYTES);
        return (int) Math.max(2, Math.min(MOST_OPEN_FILES, budgetBytes / readerBytes));
    }

    private Segment mergeToFile(List<Segment> group) throws IOException {
        long storedBytes = group.stream().mapToLong(Segment::storedLength).sum();
        Path path = context.getLocalDirAllocator()
                .getLocalPathForWrite(context.getReduceId() + "-merge-" + passes++ + ".out", storedBytes, job);
        RawRecords records = open(group);
        temporaryFiles.add(new File(path.toUri().getPath()));
        try (FSDataOutputStream out =
                FileSystem.getLocal(job).getRaw().create(path, true, SegmentReader.BUFFER_BYTES)) {
            IFile.Writer<K, V> writer =
                    new IFile.Writer<>(job, out, null, null, context.getCodec(), context.getSpilledRecordsCounter());
            Merger.writeFile(records, writer, context.getReporter(), job);
            writer.close();
            return Segment.of(path, new IndexRecord(0, writer.getRawLength(), writer.getCompressedLength()));
        }
    }

    private RawRecords open(List<Segment> segments) throws IOException {
        // Those of the last pass closed themselves at their ends.
        readers.clear();
        long rawBytes = 0;
        for (Segment segment : segments) {
            readers.add(new SegmentReader(segment, context.getCodec(), job));
            rawBytes += segment.rawLength();
            // Hadoop does not close a shuffle whose reducer throws, so a file goes as soon as it is open, where it can.
            if (temporaryFiles.contains(segment.file()) && segment.file().delete()) {
                temporaryFiles.remove(segment.file());
            }
        }
        return new RawRecords(new LoserTree(readers, order), rawBytes);
    }

    @Override
    public void close() {
        readers.forEach(IOUtils::closeStream);
        temporaryFiles.removeIf(File::delete);
    }
}
