package io.millrace.jobs.internal;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.HadoopPaths;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import io.millrace.formats.ReadLog;
import io.millrace.jobs.stage.StagePlan;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Counts a map's malformed records and keeps them in a file, and notes the stretches of text that it read. */
public final class TaskReadLog implements ReadLog, Closeable {
    /** The columns of a file of rejected records. */
    public static final Schema REJECTS = Schema.of(
            new Field("file", DataType.STRING),
            new Field("position", DataType.BIGINT),
            new Field("reason", DataType.STRING),
            new Field("record", DataType.STRING));

    private final BadRecordLimit limit;
    private final Configuration conf;
    private final Metrics metrics;
    private final Path file;
    private final List<TaskSummary.Stretch> stretches = new ArrayList<>();
    private final Path draft;
    private @Nullable OutputStream out;
    private @Nullable BlockFileWriter writer;
    private long rejected;
    private long rowsBeyondRecords;

    TaskReadLog(StagePlan plan, int map, Configuration conf, Metrics metrics) {
        this.metrics = metrics;
        this.limit = BadRecordLimit.of(conf);
        this.conf = conf;
        this.file = rejectsFile(plan, map);
        this.draft = file.suffix("."
                + Long.toHexString(new SplittableRandom().nextLong()
                        ^ ProcessHandle.current().pid()));
    }

    /** The block file of one map's rejected records. It exists if the map finished and rejected any. */
    public static Path rejectsFile(StagePlan plan, int map) {
        return new Path(new Path(plan.folder()), "rejects/" + map);
    }

    @Override
    public void rejected(BadRecord record) throws IOException {
        if (++rejected > limit.count()) {
            throw limit.exceededBy(record, "At least " + rejected);
        }
        if (writer == null) {
            out = HadoopPaths.fileSystem(draft, conf).create(draft, false);
            writer = new BlockFileWriter(out);
        }
        List<Object> values = List.of(record.file(), record.position(), record.reason(), record.text());
        writer.accept(new Batch(
                1,
                IntStream.range(0, values.size())
                        .mapToObj(i -> Values.column(REJECTS.field(i).type(), List.of(values.get(i))))
                        .toList()));
    }

    @Override
    public void covered(String name, long from, long to) {
        stretches.add(new TaskSummary.Stretch(name, from, to));
    }

    @Override
    public void reshaped(long records, long rows) {
        rowsBeyondRecords += rows - records;
    }

    @Override
    public void cacheRead(long cachedBytes, long fetchedBytes) {
        metrics.add(Metric.CACHE_HIT_BYTES, cachedBytes);
        metrics.add(Metric.CACHE_MISS_BYTES, fetchedBytes);
    }

    /** Every attempt rejects the same records, so it does not matter whose file stays. */
    TaskSummary.Reading finish(int input, long rows) throws IOException {
        if (writer != null) {
            writer.finish();
            out = null;
            FileSystem fs = HadoopPaths.fileSystem(file, conf);
            if (!fs.rename(draft, file) && !fs.exists(file)) {
                throw new IOException("Cannot rename " + draft + " to " + file);
            }
        }
        return new TaskSummary.Reading(input, rows - rowsBeyondRecords, rejected, stretches);
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }
}
