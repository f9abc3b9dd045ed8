package io.millrace.formats.parquet.read;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.BlockHosts;
import io.millrace.formats.ReadLog;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads pieces one after another, with one file open at a time. */
final class SplitReader implements BatchReader {
    /** A piece that spans no more than this is fetched in one read. */
    private static final int PREFETCH_BYTES = 256 << 10;

    /** So is one of up to this size, if most of it is wanted: on HDFS each column's read would be a round trip. */
    private static final int DENSE_PREFETCH_BYTES = 8 << 20;

    private final Configuration conf;
    private final Storage storage;
    private final @Nullable Sieve sieve;
    private final List<DataType> types;
    private final Iterator<Piece> pieces;
    private final long totalRows;
    private PageBuffers buffers = new PageBuffers();
    private long passedRows;
    private @Nullable OpenFile file;
    private @Nullable PieceReader current;
    private DeletedRows.@Nullable Positions deletedOfFile;
    private Deletions.@Nullable Dropper dropper;

    SplitReader(Configuration conf, ReadLog log, List<DataType> types, @Nullable Sieve sieve, List<Piece> pieces) {
        this.conf = conf;
        this.storage = new Storage(conf, log::cacheRead);
        this.sieve = sieve;
        this.types = types;
        this.pieces = pieces.iterator();
        this.totalRows = Piece.rows(pieces);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        for (Batch stored = nextStored(); stored != null; stored = nextStored()) {
            Batch kept = dropper == null
                    ? stored
                    : dropper.apply(stored, requireNonNull(current).endRow());
            if (kept.size() > 0) {
                return kept;
            }
        }
        return null;
    }

    private @Nullable Batch nextStored() throws IOException {
        Batch batch = current == null ? null : current.next();
        while (batch == null && pieces.hasNext()) {
            current = start(pieces.next());
            batch = current.next();
        }
        if (batch == null) {
            close();
            buffers = new PageBuffers();
        } else {
            passedRows += batch.size();
        }
        return batch;
    }

    private PieceReader start(Piece piece) throws IOException {
        if (file == null || !file.version().isSameAs(piece.file())) {
            close();
            file = storage.reopen(piece.file());
            deletedOfFile = null;
        }
        dropper = null;
        if (piece.deletions() != null) {
            deletedOfFile = deletedOfFile == null ? piece.deletions().rows().load(conf) : deletedOfFile;
            dropper = new Deletions.Dropper(deletedOfFile, piece.deletions().firstRow());
        }
        BlockHosts.Extent span = piece.span();
        long spanBytes = span.to() - span.from();
        boolean isDense = sieve == null && piece.storedBytes() >= 0.9 * spanBytes;
        if (spanBytes <= (isDense ? DENSE_PREFETCH_BYTES : PREFETCH_BYTES)) {
            file.prefetch(span.from(), span.to());
        }
        Piece sifted = sieve == null ? piece : sieve.sift(file, piece, types);
        passedRows += piece.ranges().rows() - sifted.ranges().rows();
        buffers.recycle();
        return new PieceReader(file, sifted, types, buffers);
    }

    @Override
    public double progress() {
        return totalRows == 0 ? 1 : (double) passedRows / totalRows;
    }

    @Override
    public void close() throws IOException {
        OpenFile open = file;
        file = null;
        current = null;
        if (open != null) {
            open.close();
        }
    }
}
