package io.millrace.formats.text;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a little of a scan's text, for its size and for sample rows. */
final class TextSampler {
    private static final int MEASURED_PLACES = 4;
    private static final int SAMPLED_PLACES = 64;
    private static final int BUFFER_BYTES = 32 << 10;

    /** A codec reads ahead by a block, so its ratio shows only over a longer stretch. */
    private static final int MEASURED_COMPRESSED_TEXT_BYTES = 1 << 20;

    /** Estimates for the whole scan. */
    record Size(long rows, long[] decodedBytes) {}

    private final Configuration conf;
    private final List<TextSource> sources;
    private final int columns;
    private final ReadOptions options;
    private @Nullable Size size;

    TextSampler(Configuration conf, List<TextSource> sources, int columns, ReadOptions options) {
        this.conf = conf;
        this.sources = sources;
        this.columns = columns;
        this.options = options;
    }

    synchronized Size size() {
        if (size == null) {
            try {
                size = measure();
            } catch (IOException e) {
                throw MillraceException.from(e);
            }
        }
        return size;
    }

    private Size measure() throws IOException {
        long totalBytes =
                sources.stream().mapToLong(source -> source.file().length()).sum();
        double rows = 0;
        long[] decodedBytes = new long[columns];
        for (Probes.Probe probe : probes(MEASURED_PLACES)) {
            TextPiece piece = probe.piece();
            List<Batch> batches = new ArrayList<>();
            long textBytes = piece.file().compressed() ? MEASURED_COMPRESSED_TEXT_BYTES : BUFFER_BYTES / 2;
            double readBytes = read(probe, Long.MAX_VALUE, textBytes, batches) * piece.storedBytes();
            double scale = probe.share() * totalBytes / Math.max(1, readBytes);
            for (Batch batch : batches) {
                rows += scale * batch.size();
                for (int column = 0; column < columns; column++) {
                    decodedBytes[column] +=
                            Math.round(scale * batch.column(column).valueBytes(0, batch.size()));
                }
            }
        }
        return new Size(Math.max(Math.round(rows), Math.min(totalBytes, 1)), decodedBytes);
    }

    List<Batch> sample(int rows) throws IOException {
        List<Batch> batches = new ArrayList<>();
        // The size is an estimate, so a scan that might have no more rows than are wanted is read from its start.
        if (size().rows() <= 2L * rows) {
            long left = 4L * rows;
            for (int file = 0; file < sources.size() && left > 0; file++) {
                int known = batches.size();
                read(
                        new Probes.Probe(file, TextPiece.whole(sources.get(file).file()), 1),
                        left,
                        Long.MAX_VALUE,
                        batches);
                left -= batches.subList(known, batches.size()).stream()
                        .mapToLong(Batch::size)
                        .sum();
            }
            return batches;
        }
        for (Probes.Probe probe : probes(Math.min(SAMPLED_PLACES, rows))) {
            read(probe, (long) Math.ceil(probe.share() * rows), Long.MAX_VALUE, batches);
        }
        return batches;
    }

    private List<Probes.Probe> probes(int places) throws IOException {
        return Probes.spread(conf, sources.stream().map(TextSource::file).toList(), places);
    }

    /** Reads until it has so many rows or has passed so much text, and returns the share of the piece that it passed. */
    private double read(Probes.Probe probe, long rows, long textBytes, List<Batch> batches) throws IOException {
        // Elsewhere than at the start of a file, a fault may come of a wrong guess at where a record starts.
        boolean certain = probe.piece().ordinal() == 0;
        ReadLog log = certain && !options.skipsBadRecords() ? ReadLog.STRICT : record -> {};
        TextWindow window = new TextWindow(conf, probe.piece(), BUFFER_BYTES);
        try (BatchReader reader = sources.get(probe.file()).open(window, log)) {
            for (long left = rows; left > 0 && window.offset() < textBytes; ) {
                Batch batch = reader.next();
                if (batch == null) {
                    return 1;
                }
                int taken = (int) Math.min(left, batch.size());
                batches.add(batch.slice(0, taken));
                left -= taken;
            }
        } catch (MillraceException failure) {
            if (certain || failure.code().kind() != ErrorCode.Kind.DATA) {
                throw failure;
            }
        }
        return window.progress();
    }
}
