package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.batch.WideColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.PartitionValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into Hive-style folders, without the columns that name them. The rows of a partition must arrive together,
 * so that one file is open at a time and each partition gets one.
 */
public final class PartitionedSink implements BatchSink {
    /** The limit of HDFS by default, and of most local file systems. */
    private static final int MAX_NAME_BYTES = 255;

    private static final int EXCERPT_LENGTH = 60;

    /** Starts the file of one partition. */
    public interface Opener {
        /** The folder is like {@code year=2024/city=Oslo}, and safe as the child of a Hadoop path. */
        BatchSink open(String relativeFolder, Schema dataSchema) throws IOException;
    }

    private final Schema schema;
    private final List<Integer> partitionColumns;
    private final List<Integer> dataColumns;
    private final Schema dataSchema;
    private final Opener opener;
    private final Set<String> opened = new HashSet<>();
    private String folder = "";
    private @Nullable BatchSink file;

    public PartitionedSink(Schema schema, List<Integer> partitionColumns, Opener opener) {
        this.schema = schema;
        this.partitionColumns = List.copyOf(partitionColumns);
        this.dataColumns = dataColumns(schema, partitionColumns);
        this.dataSchema = schema.select(dataColumns);
        this.opener = opener;
    }

    /** The positions of the columns that the files hold. */
    public static List<Integer> dataColumns(Schema schema, List<Integer> partitionColumns) {
        return IntStream.range(0, schema.size())
                .filter(column -> !partitionColumns.contains(column))
                .boxed()
                .toList();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        Batch keys = batch.select(partitionColumns);
        int[] starts = runStarts(keys);
        List<String> folders = folders(keys.gather(starts, 0, starts.length));
        Batch data = batch.select(dataColumns);

        for (int run = 0; run < starts.length; run++) {
            int end = run + 1 < starts.length ? starts[run + 1] : batch.size();
            fileOf(folders.get(run)).accept(data.slice(starts[run], end));
        }
    }

    @Override
    public void finish() throws IOException {
        BatchSink last = file;
        file = null;
        if (last != null) {
            last.finish();
        }
    }

    private BatchSink fileOf(String next) throws IOException {
        if (file == null || !next.equals(folder)) {
            finish();
            if (!opened.add(next)) {
                throw new IllegalStateException("the rows of " + next + " did not arrive together");
            }
            folder = next;
            file = opener.open(next, dataSchema);
        }
        return file;
    }

    /** The first row, and each whose key is stored differently from the one before. */
    private static int[] runStarts(Batch keys) {
        boolean[] starts = new boolean[keys.size()];
        starts[0] = true;
        for (Column column : keys.columns()) {
            markChanges(column, starts);
        }
        int[] rows = new int[starts.length];
        int count = 0;
        for (int row = 0; row < starts.length; row++) {
            if (starts[row]) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    private static void markChanges(Column column, boolean[] changes) {
        boolean[] differs = new boolean[changes.length];
        if (column instanceof LongColumn longs) {
            markChanges(longs.values(), differs);
        } else if (column instanceof WideColumn wide) {
            markChanges(wide.high(), differs);
            markChanges(wide.low(), differs);
        } else {
            BytesColumn text = BytesColumn.flatten(column);
            byte[] bytes = text.bytes();
            int[] offsets = text.offsets();
            for (int row = 1; row < differs.length; row++) {
                differs[row] =
                        !Arrays.equals(bytes, offsets[row - 1], offsets[row], bytes, offsets[row], offsets[row + 1]);
            }
        }
        for (int row = 1; row < changes.length; row++) {
            boolean isNull = column.isNull(row);
            changes[row] |= isNull != column.isNull(row - 1) || (differs[row] && !isNull);
        }
    }

    private static void markChanges(long[] values, boolean[] differs) {
        for (int row = 1; row < differs.length; row++) {
            differs[row] |= values[row] != values[row - 1];
        }
    }

    private List<String> folders(Batch keys) {
        List<String> folders = new ArrayList<>(Collections.nCopies(keys.size(), ""));
        for (int level = 0; level < partitionColumns.size(); level++) {
            Field field = schema.field(partitionColumns.get(level));
            Column column = keys.column(level);
            List<@Nullable String> values = PartitionValues.spell(field.type(), column);
            for (int row = 0; row < keys.size(); row++) {
                String value = values.get(row);
                String name = PartitionNames.of(field.name(), value);
                if (value != null) {
                    check(field, value, name, column, row);
                }
                folders.set(row, level == 0 ? name : folders.get(row) + "/" + name);
            }
        }
        return folders;
    }

    private static void check(Field field, String value, String name, Column column, int row) {
        if (value.isEmpty()) {
            throw unfit(
                    field,
                    "holds the empty string, which Hive and Spark cannot tell from null in a folder's name. Select"
                            + " nullif(" + field.name() + ", '') to store it as null, or give it another value.");
        }
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw unfit(
                    field,
                    "holds \"" + value.substring(0, Math.min(value.length(), EXCERPT_LENGTH))
                            + "...\", which makes a folder name of more than " + MAX_NAME_BYTES
                            + " bytes. Partition by a shorter value, such as a prefix.");
        }
        if (value.indexOf('\uFFFD') >= 0
                && !Arrays.equals(value.getBytes(UTF_8), (byte[]) Values.get(DataType.BINARY, column, row))) {
            throw unfit(field, "holds \"" + value + "\", whose bytes are not UTF-8. Partition by another column.");
        }
    }

    private static MillraceException unfit(Field field, String problem) {
        return new MillraceException(
                ErrorCode.INVALID_ARGUMENT, "The partition column \"" + field.name() + "\" " + problem);
    }
}
