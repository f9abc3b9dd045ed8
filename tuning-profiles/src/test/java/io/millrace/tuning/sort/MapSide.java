package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.SortBuffer;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.ReflectionUtils;

/** A collector in a map task of its own, whose output is read back with Hadoop's readers. */
final class MapSide {
    /** A serialised record. */
    record Row(int partition, ByteBuffer key, ByteBuffer value) {
        static Row of(int partition, Writable key, Writable value) {
            return new Row(partition, serialise(key), serialise(value));
        }

        @Override
        public String toString() {
            return partition + ":" + hex(key) + "=" + hex(value);
        }

        @SuppressWarnings("ByteBufferBackingArray") // Rows wrap whole arrays.
        private static String hex(ByteBuffer bytes) {
            return HexFormat.of().formatHex(bytes.array(), 0, Math.min(bytes.limit(), 40));
        }
    }

    final MapOutputCollector<Object, Object> collector;
    private final JobConf job;
    private final Task task;
    private final Task.TaskReporter reporter;
    private final java.nio.file.Path directory;
    private final AtomicInteger progressReports = new AtomicInteger();

    MapSide(MapOutputCollector<Object, Object> collector, JobConf settings, java.nio.file.Path parent)
            throws Exception {
        this.collector = collector;
        directory = Files.createTempDirectory(parent, "map");
        job = new JobConf(settings);
        job.set(MRConfig.LOCAL_DIR, directory.toString());
        Progress sortPhase = new Progress();
        MapTask map = new MapTask("job.xml", new TaskAttemptID("test", 1, TaskType.MAP, 0, 0), 0, null, 1) {
            @Override
            public Progress getSortPhase() {
                return sortPhase;
            }
        };
        task = map;
        task.setConf(job);
        reporter = task.new TaskReporter(new Progress(), null) {
            @Override
            public void progress() {
                progressReports.incrementAndGet();
            }
        };
        collector.init(new MapOutputCollector.Context(map, job, reporter));
    }

    static MapSide ours(JobConf job, java.nio.file.Path parent) throws Exception {
        return new MapSide(new SortBuffer<>(), job, parent);
    }

    static MapSide stock(JobConf job, java.nio.file.Path parent) throws Exception {
        return new MapSide(new MapTask.MapOutputBuffer<>(), job, parent);
    }

    static JobConf job(Class<?> keyClass, Class<?> valueClass, int megabytes) {
        JobConf job = new JobConf(false);
        job.setMapOutputKeyClass(keyClass);
        job.setMapOutputValueClass(valueClass);
        job.setInt(MRJobConfig.IO_SORT_MB, megabytes);
        job.setInt("io.file.buffer.size", 65536);
        return job;
    }

    static ByteBuffer serialise(Writable writable) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writable.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    /** Flushes, closes and reads the output. Checks its checksums, and that the index accounts for every byte. */
    List<Row> finish() throws Exception {
        collector.flush();
        collector.close();
        CompressionCodec codec = job.getCompressMapOutput()
                ? ReflectionUtils.newInstance(job.getMapOutputCompressorClass(null), job)
                : null;
        SpillRecord index = new SpillRecord(task.getMapOutputFile().getOutputIndexFile(), job);
        assertThat(index.size()).isEqualTo(job.getNumReduceTasks());
        List<Row> rows = new ArrayList<>();
        long offset = 0;
        for (int partition = 0; partition < index.size(); partition++) {
            IndexRecord place = index.getIndex(partition);
            assertThat(place.startOffset).isEqualTo(offset);
            FSDataInputStream in =
                    FileSystem.getLocal(job).getRaw().open(new Path(outputFile().toString()));
            in.seek(offset);
            IFile.Reader<Object, Object> reader = new IFile.Reader<>(job, in, place.partLength, codec, null);
            DataInputBuffer key = new DataInputBuffer();
            DataInputBuffer value = new DataInputBuffer();
            while (reader.nextRawKey(key)) {
                reader.nextRawValue(value);
                rows.add(
                        new Row(partition, ByteBuffer.wrap(key.readAllBytes()), ByteBuffer.wrap(value.readAllBytes())));
            }
            reader.close();
            assertThat(reader.bytesRead).isEqualTo(place.rawLength);
            offset += place.partLength;
        }
        assertThat(outputFile()).hasSize(offset);
        return rows;
    }

    java.nio.file.Path outputFile() {
        return directory.resolve("output/file.out");
    }

    List<String> fileNames() throws IOException {
        try (Stream<java.nio.file.Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> path.getFileName().toString())
                    .toList();
        }
    }

    long counter(Enum<?> name) {
        return reporter.getCounter(name).getValue();
    }

    int progressReports() {
        return progressReports.get();
    }
}
