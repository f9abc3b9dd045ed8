package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadLog;
import io.millrace.formats.SamplePositions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Reads the rows of a scan that {@link SamplePositions} chooses. */
final class Sampler {
    private static final int MIN_RUNS = 320;

    private Sampler() {}

    /** Each run costs about one page of each column. Of sorted data, longer runs would show no more than short ones. */
    static int runsFor(int rows) {
        return SamplePositions.runsFor(rows, MIN_RUNS);
    }

    static List<Batch> sample(Configuration conf, List<DataType> types, ScannedRows scanned, int rows, int runs)
            throws IOException {
        List<Piece> sampled = scanned.pick(SamplePositions.choose(scanned.count(), rows, runs));
        int threads =
                Math.min(Parallel.WAITING_THREADS, 2 * Runtime.getRuntime().availableProcessors());
        List<Batch> batches = new ArrayList<>();
        for (List<Batch> ofPiece : Parallel.map(sampled, threads, piece -> read(conf, types, piece))) {
            batches.addAll(ofPiece);
        }
        return batches;
    }

    private static List<Batch> read(Configuration conf, List<DataType> types, Piece piece) throws IOException {
        List<Batch> batches = new ArrayList<>();
        try (BatchReader reader = new SplitReader(conf, ReadLog.STRICT, types, null, List.of(piece))) {
            reader.drainTo(batch -> batches.add(batch.compacted()));
        }
        return batches;
    }
}
