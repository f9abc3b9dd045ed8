package io.millrace.formats.layout;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.sort.ZOrder;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ChainedSplit;
import io.millrace.formats.ColumnNames;
import io.millrace.formats.Completion;
import io.millrace.formats.DerivedSplit;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.output.TableFolder;
import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some partitions, each with the number of the new file that it goes to. Without clustering, a split holds
 * whole new files, one after another. With it, a row also has a key, and the rows must be sorted by that.
 */
public final class Rewrite implements Table {

    private static final int MAX_FILES = 1_000_000;

    /** Small partitions are combined into a split until it would be this much larger than was asked for. */
    private static final double SPLIT_TOLERANCE = 1.2;

    private final String name;
    private final List<Path> referredFileSystems;
    private final Schema data;
    private final List<Scan> scans = new ArrayList<>();
    private final List<Integer> partitionOfFile = new ArrayList<>();
    private final List<Split> wholeFiles = new ArrayList<>();
    private final List<Curve> curves = new ArrayList<>();

    /**
     * @param data the names and types of the columns that are copied
     * @param columns their positions in the partitions' tables
     * @param clusterBy positions in {@code data}; none to keep the rows' order
     */
    public Rewrite(
            String name,
            List<Path> referredFileSystems,
            Schema data,
            List<ParquetTable> partitions,
            List<Integer> columns,
            List<Integer> clusterBy,
            long targetBytes)
            throws IOException {
        this.name = name;
        this.referredFileSystems = referredFileSystems;
        this.data = data;
        for (ParquetTable partition : partitions) {
            scans.add(partition.scan(columns, null));
        }
        if (scans.stream().mapToLong(Scan::storedBytes).sum() / targetBytes > MAX_FILES) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--target-size " + targetBytes + " would make more than " + MAX_FILES + " files of " + name
                            + ". Give a larger size, such as 256m.");
        }
        if (clusterBy.isEmpty()) {
            pack(targetBytes);
        } else {
            cluster(new CurveSampler(partitions, scans, targetBytes), columns, clusterBy);
        }
    }

    /** The positions of columns that a user named to cluster by. Refuses those that have no order. */
    public static List<Integer> clusterColumns(Schema table, List<Integer> partitionColumns, List<String> names) {
        List<Integer> columns = new ArrayList<>();
        for (String name : names) {
            int column = ColumnNames.find(table, name, "The table");
            String problem = partitionColumns.contains(column)
                    ? "is a partition column, so each file has one value of it already"
                    : table.field(column).type().isNested()
                            ? "is a " + table.field(column).type() + ", which has no order"
                            : columns.contains(column) ? "is named twice" : null;
            if (problem != null) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION, "--zorder: \"" + name + "\" " + problem + ". Leave it out.");
            }
            columns.add(column);
        }
        if (columns.size() > ZOrder.MAX_COLUMNS) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--zorder takes up to " + ZOrder.MAX_COLUMNS + " columns, and each weakens the others. Name the"
                            + " two to four that filters use most.");
        }
        return columns;
    }

    private void pack(long targetBytes) throws IOException {
        for (int partition = 0; partition < scans.size(); partition++) {
            for (Split share : scans.get(partition).splits(targetBytes)) {
                wholeFiles.add(new DerivedSplit(share, new FileNumber(partitionOfFile.size())));
                partitionOfFile.add(partition);
            }
        }
    }

    private void cluster(CurveSampler sampler, List<Integer> columns, List<Integer> clusterBy) throws IOException {
        List<Integer> stored = clusterBy.stream().map(columns::get).toList();
        for (Curve curve :
                sampler.curves(stored, clusterBy, data.select(clusterBy).types())) {
            partitionOfFile.addAll(Collections.nCopies(curve.files(), curves.size()));
            curves.add(curve);
        }
    }

    public boolean clusters() {
        return !curves.isEmpty();
    }

    public int files() {
        return partitionOfFile.size();
    }

    /** A new file, with the position of its partition among those that were given. */
    public record Written(int partition, FileStatus status) {}

    /** The files that the job left in its folder, in the order of their rows. */
    public List<Written> written(TableFolder store, Path jobFolder) throws IOException {
        Map<Integer, Written> files = new TreeMap<>();
        for (TableFolder.Staged file : store.staged(jobFolder, 1)) {
            int number = Integer.parseInt(
                    requireNonNull(PartitionNames.value(file.folders().get(0))));
            if (files.put(number, new Written(partitionOfFile.get(number), file.status())) != null) {
                throw new IllegalStateException("two tasks wrote file " + number + " of " + name);
            }
        }
        return List.copyOf(files.values());
    }

    /** The bounds between buckets of keys, such that no file's rows go to two reducers. */
    public long[] bounds(int reducers, int bucketsPerReducer) {
        return new FileRanges(curves).bounds(reducers, bucketsPerReducer);
    }

    @Override
    public String name() {
        return name;
    }

    /** The data, the file's number and, with clustering, the key. */
    @Override
    public List<Path> referredFileSystems() {
        return referredFileSystems;
    }

    @Override
    public Schema schema() {
        List<Field> fields = new ArrayList<>(data.fields());
        fields.add(new Field("file", DataType.INT));
        if (clusters()) {
            fields.add(new Field("zorder", DataType.BIGINT));
        }
        return new Schema(fields);
    }

    /** Takes all the columns, in order. */
    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) {
        return new WholeScan();
    }

    private final class WholeScan implements Scan {
        @Override
        public long rows() {
            return scans.stream().mapToLong(Scan::rows).sum();
        }

        @Override
        public long storedBytes() {
            return scans.stream().mapToLong(Scan::storedBytes).sum();
        }

        @Override
        public long decodedBytes(int column) {
            return column < data.size()
                    ? scans.stream()
                            .mapToLong(scan -> scan.decodedBytes(column))
                            .sum()
                    : rows() * Long.BYTES;
        }

        @Override
        public String describe() {
            return ByteSize.format(storedBytes()) + " for " + files() + " new files in " + scans.size() + " partitions";
        }

        @Override
        public List<Split> splits(long targetBytes) throws IOException {
            List<Split> pieces = new ArrayList<>(wholeFiles);
            for (int partition = 0; partition < curves.size(); partition++) {
                pieces.addAll(curves.get(partition)
                        .keys()
                        .fromSplits(scans.get(partition).splits(targetBytes)));
            }
            List<Split> splits = new ArrayList<>();
            int first = 0;
            long bytes = 0;
            for (int piece = 0; piece < pieces.size(); piece++) {
                long more = pieces.get(piece).storedBytes();
                if (piece > first && bytes + more > SPLIT_TOLERANCE * targetBytes) {
                    splits.add(new ChainedSplit(pieces.subList(first, piece)));
                    first = piece;
                    bytes = 0;
                }
                bytes += more;
            }
            if (first < pieces.size()) {
                splits.add(new ChainedSplit(pieces.subList(first, pieces.size())));
            }
            return splits;
        }

        @Override
        public List<Batch> sample(int rows) {
            throw new IllegalStateException("a rewrite brings its own bounds");
        }

        @Override
        public boolean isCertain() {
            return scans.stream().allMatch(Scan::isCertain);
        }
    }

    private record FileNumber(int file) implements Completion {
        @Override
        public UnaryOperator<Batch> completer() {
            return batch -> {
                long[] files = new long[batch.size()];
                Arrays.fill(files, file);
                return CurveKeys.extended(batch, files);
            };
        }
    }
}
