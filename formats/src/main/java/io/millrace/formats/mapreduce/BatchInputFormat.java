package io.millrace.formats.mapreduce;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.ColumnNames;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/**
 * Reads a table as batches of columns, one record for each batch. It takes its paths from {@link
 * FileInputFormat#addInputPath}, and the size of its splits from {@link FileInputFormat#setMaxInputSplitSize} and
 * {@link FileInputFormat#setMinInputSplitSize}. A batch never changes, so a mapper may keep it.
 */
public final class BatchInputFormat extends InputFormat<NullWritable, Batch> {
    private static final String COLUMNS_KEY = "millrace.input.columns";
    private static final String OPTIONS_KEY = "millrace.input.options";
    private static final long DEFAULT_SPLIT_BYTES = 128 << 20;

    /** Reads only these columns, in this order, instead of all. Letter case does not matter. */
    public static void setColumns(Job job, String... names) throws IOException {
        store(job, COLUMNS_KEY, names);
    }

    /** Overrides what would be inferred from the input. Keys are those of {@link ReadOptions}. */
    public static void setReadOptions(Job job, Map<String, String> options) throws IOException {
        store(job, OPTIONS_KEY, ReadOptions.INFERRED.with(options));
    }

    /** The names and types of the columns in a mapper's batches. */
    public static Schema schema(MapContext<?, ?, ?, ?> context) {
        return ((BatchSplit) context.getInputSplit()).schema();
    }

    @Override
    public List<InputSplit> getSplits(JobContext context) throws IOException {
        Configuration conf = context.getConfiguration();
        Path[] paths = FileInputFormat.getInputPaths(context);
        TokenCache.obtainTokensForNamenodes(context.getCredentials(), paths, conf);
        Map<String, String> given = load(conf, OPTIONS_KEY, ReadOptions.class)
                .orElse(ReadOptions.INFERRED)
                .values();
        // Nothing would check guessed bounds after a user's job, so they are found for certain.
        Table table = Tables.open(
                conf, Stream.of(paths).map(Path::toString).toList(), new ReadOptions(given, true, false, false));
        TokenCache.obtainTokensForNamenodes(
                context.getCredentials(), table.referredFileSystems().toArray(Path[]::new), conf);
        List<Integer> columns = load(conf, COLUMNS_KEY, String[].class)
                .map(names -> Stream.of(names)
                        .map(name -> ColumnNames.find(table.schema(), name, table.name()))
                        .toList())
                .orElseGet(
                        () -> IntStream.range(0, table.schema().size()).boxed().toList());
        long splitBytes = Math.max(
                FileInputFormat.getMinSplitSize(context),
                conf.getLong(FileInputFormat.SPLIT_MAXSIZE, DEFAULT_SPLIT_BYTES));
        Schema schema = table.schema().select(columns);
        List<InputSplit> splits = new ArrayList<>();
        for (Split split : table.scan(columns, null).splits(splitBytes)) {
            splits.add(new BatchSplit(schema, split));
        }
        return splits;
    }

    @Override
    public RecordReader<NullWritable, Batch> createRecordReader(InputSplit split, TaskAttemptContext context) {
        return new BatchRecordReader(((BatchSplit) split).split(), context.getConfiguration());
    }

    /** As text in a configuration, commas would divide a value and {@code ${...}} would be replaced. */
    private static void store(Job job, String key, Serializable value) throws IOException {
        job.getConfiguration().set(key, Base64.getEncoder().encodeToString(Serialized.toBytes(value)));
    }

    private static <T> Optional<T> load(Configuration conf, String key, Class<T> type) throws IOException {
        String stored = conf.getRaw(key);
        return stored == null
                ? Optional.empty()
                : Optional.of(Serialized.fromBytes(Base64.getDecoder().decode(stored), type));
    }
}
