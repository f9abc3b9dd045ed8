package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Samples many scans as one. Their rows are cut into equal strata, and a random place in each gives a short run. */
final class PartitionSampler {
    private static final int PLACES = 320;

    /** Within a partition, each run starts at one of this many points. */
    private static final int STARTS_PER_RUN = 16;

    private final Configuration conf;
    private final int threads;
    private final List<PartitionedScan.Part> parts;
    private final int[] quotas;
    private final int[] runs;

    /** @param rows of all the parts together */
    PartitionSampler(Configuration conf, int threads, List<PartitionedScan.Part> parts, long rows, int wanted) {
        this.conf = conf;
        this.threads = threads;
        this.parts = parts;
        quotas = new int[parts.size()];
        runs = new int[parts.size()];
        if (rows <= wanted) {
            Arrays.fill(quotas, wanted);
            return;
        }
        // Partitions shorter than a run could not fill it, so more of them are visited.
        int places = (int) Math.min(wanted, Math.max(PLACES, 2.0 * wanted / rows * parts.size()));
        SplittableRandom random = new SplittableRandom(rows);
        int part = 0;
        long end = parts.get(0).scan().rows();
        for (long place = 0; place < places; place++) {
            long row = Math.min(rows - 1, (long) ((place + random.nextDouble()) / places * rows));
            while (row >= end) {
                end += parts.get(++part).scan().rows();
            }
            quotas[part] += share(wanted, place, places);
            runs[part]++;
        }
    }

    private static int share(int total, long piece, int pieces) {
        return (int) ((piece + 1) * total / pieces - piece * total / pieces);
    }

    List<Batch> sample() throws IOException {
        List<Integer> chosen = IntStream.range(0, quotas.length)
                .filter(part -> quotas[part] > 0)
                .boxed()
                .toList();
        List<Batch> sample = new ArrayList<>();
        for (List<Batch> batches : Parallel.map(
                chosen,
                threads,
                part -> sampleFiles(part).stream()
                        .map(parts.get(part).rows().completer())
                        .toList())) {
            sample.addAll(batches);
        }
        return sample;
    }

    /** A scan's own sample visits as many places as a whole table needs. In every partition, that would read it all. */
    private List<Batch> sampleFiles(int part) throws IOException {
        Scan scan = parts.get(part).scan();
        int quota = quotas[part];
        int count = runs[part];
        boolean isLarge = count > 0 && scan.isCertain() && scan.rows() / STARTS_PER_RUN >= 2L * quota;
        List<Split> pieces =
                isLarge ? scan.splits(Math.max(1, scan.storedBytes() / count / STARTS_PER_RUN)) : List.of();
        if (pieces.size() <= count) {
            return scan.sample(quota);
        }
        SplittableRandom random = new SplittableRandom(part);
        List<Batch> batches = new ArrayList<>();
        for (long run = 0; run < count; run++) {
            int piece = (int) random.nextLong(run * pieces.size() / count, (run + 1) * pieces.size() / count);
            readStart(pieces.get(piece), share(quota, run, count), batches);
        }
        return batches;
    }

    private void readStart(Split piece, int rows, List<Batch> batches) throws IOException {
        try (BatchReader reader = piece.open(conf)) {
            for (int missing = rows; missing > 0; ) {
                Batch batch = reader.next();
                if (batch == null) {
                    return;
                }
                int size = Math.min(missing, batch.size());
                batches.add(batch.slice(0, size).compacted());
                missing -= size;
            }
        }
    }
}
