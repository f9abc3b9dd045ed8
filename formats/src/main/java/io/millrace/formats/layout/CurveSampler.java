package io.millrace.formats.layout;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.sort.ZOrder;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.Parallel;
import io.millrace.formats.Scan;
import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Samples each partition by itself, since a column's values often depend on the partition. */
final class CurveSampler {
    private static final int MIN_ROWS = 100_000;
    private static final int MAX_ROWS = 2_000_000;
    private static final int ROWS_PER_FILE = 2000;
    private static final int MIN_RUNS = 320;
    private static final int RUNS_PER_FILE = 16;
    private static final int MIN_PARTITION_ROWS = 64;

    private final List<ParquetTable> partitions;
    private final List<Scan> scans;
    private final int[] files;

    CurveSampler(List<ParquetTable> partitions, List<Scan> scans, long targetBytes) {
        this.partitions = partitions;
        this.scans = scans;
        this.files = scans.stream()
                .mapToInt(scan -> (int) Math.max(1, Math.round((double) scan.storedBytes() / targetBytes)))
                .toArray();
    }

    /**
     * @param stored the positions of the curve's columns in the partitions' tables
     * @param copied their positions among the columns that are copied
     */
    List<Curve> curves(List<Integer> stored, List<Integer> copied, List<DataType> types) throws IOException {
        long allFiles = Arrays.stream(files).asLongStream().sum();
        double rowsPerFile = (double) Math.min(MAX_ROWS, Math.max(MIN_ROWS, ROWS_PER_FILE * allFiles)) / allFiles;
        double runsPerFile = Math.max(RUNS_PER_FILE, (double) MIN_RUNS / allFiles);
        List<Batch> samples =
                Parallel.map(IntStream.range(0, files.length).boxed().toList(), Parallel.WAITING_THREADS, partition -> {
                    int rows = (int) Math.max(MIN_PARTITION_ROWS, rowsPerFile * files[partition]);
                    BatchBuffer sample = new BatchBuffer(types);
                    partitions
                            .get(partition)
                            .sample(stored, rows, (int) (runsPerFile * files[partition]))
                            .forEach(sample::add);
                    return sample.drain(column -> column);
                });
        List<Curve> curves = new ArrayList<>();
        int nextFile = 0;
        for (Batch sample : samples) {
            int partition = curves.size();
            ZOrder order = new ZOrder(copied, types, sample);
            curves.add(Curve.cut(order, sample, scans.get(partition).rows(), nextFile, files[partition]));
            nextFile += curves.get(partition).files();
        }
        return curves;
    }
}
