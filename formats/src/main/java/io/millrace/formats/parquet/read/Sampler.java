package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;

/**
 * Samples a scan by row position. The rows are cut into equal strata, and each gives one short run from a random
 * place, wrapping at its end. So every row has the same chance, and data that repeats with some period cannot hide.
 */
final class Sampler {
    private static final int MIN_RUNS = 320;
    private static final int RUN_ROWS = 320;

    private static final long SEED = 0x5EED;

    private Sampler() {}

    /** Each run costs about one page of each column. Of sorted data, longer runs would show no more than short ones. */
    static int runsFor(int rows) {
        return Math.max(MIN_RUNS, rows / RUN_ROWS);
    }

    static List<Batch> sample(Configuration conf, List<DataType> types, List<Piece> pieces, int rows, int runs)
            throws IOException {
        RowRanges positions = positions(Piece.rows(pieces), rows, Math.min(runs, rows));
        List<Piece> sampled = new ArrayList<>();
        long position = 0;
        for (Piece piece : pieces) {
            RowRanges picked = piece.ranges().pick(positions, position);
            if (picked.count() > 0) {
                sampled.add(piece.withRanges(picked));
            }
            position += piece.ranges().rows();
        }
        int threads =
                Math.min(Parallel.WAITING_THREADS, 2 * Runtime.getRuntime().availableProcessors());
        List<Batch> batches = new ArrayList<>();
        for (List<Batch> ofPiece : Parallel.map(sampled, threads, piece -> read(conf, types, piece))) {
            batches.addAll(ofPiece);
        }
        return batches;
    }

    private static RowRanges positions(long total, int wanted, int runs) {
        if (total <= wanted) {
            return RowRanges.of(0, total);
        }

        SplittableRandom random = new SplittableRandom(SEED);
        RowRanges.Builder positions = new RowRanges.Builder();
        for (int run = 0; run < runs; run++) {
            long from = boundary(total, run, runs);
            long to = boundary(total, run + 1, runs);
            long length = Math.min(to - from, boundary(wanted, run + 1, runs) - boundary(wanted, run, runs));
            long start = random.nextLong(from, to);
            positions.add(from, from + (start + length - to));
            positions.add(start, Math.min(to, start + length));
        }
        return positions.build();
    }

    private static long boundary(long total, int part, int parts) {
        return total / parts * part + total % parts * part / parts;
    }

    /** A few rows must not keep the whole dictionary of their chunk alive. */
    private static Column withoutDictionaries(Column column) {
        if (column instanceof NestedColumn nested) {
            List<Column> children =
                    nested.children().stream().map(Sampler::withoutDictionaries).toList();
            return new NestedColumn(nested.size(), nested.offsets(), children, nested.nulls());
        }
        return column instanceof DictionaryColumn ? BytesColumn.flatten(column) : column;
    }

    private static List<Batch> read(Configuration conf, List<DataType> types, Piece piece) throws IOException {
        List<Batch> batches = new ArrayList<>();
        try (BatchReader reader = new SplitReader(conf, ReadLog.STRICT, types, null, List.of(piece))) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                List<Column> columns = new ArrayList<>();
                for (Column column : batch.columns()) {
                    columns.add(withoutDictionaries(column));
                }
                batches.add(new Batch(batch.size(), columns));
            }
        }
        return batches;
    }
}
