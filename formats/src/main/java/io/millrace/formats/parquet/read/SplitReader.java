package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.BlockHosts;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads pieces one after another, with one file open at a time. */
final class SplitReader implements BatchReader {
    /** A piece that spans no more than this is fetched in one read. */
    private static final int PREFETCH_BYTES = 256 << 10;

    private final Storage storage;
    private final @Nullable Sieve sieve;
    private final List<DataType> types;
    private final Iterator<Piece> pieces;
    private final long totalRows;
    private long passedRows;
    private @Nullable OpenFile file;
    private @Nullable PieceReader current;

    SplitReader(Configuration conf, List<DataType> types, @Nullable Sieve sieve, List<Piece> pieces) {
        this.storage = new Storage(conf);
        this.sieve = sieve;
        this.types = types;
        this.pieces = pieces.iterator();
        this.totalRows = Piece.rows(pieces);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch batch = current == null ? null : current.next();
        while (batch == null && pieces.hasNext()) {
            current = start(pieces.next());
            batch = current.next();
        }
        if (batch == null) {
            close();
        } else {
            passedRows += batch.size();
        }
        return batch;
    }

    private PieceReader start(Piece piece) throws IOException {
        if (file == null || !file.version().isSameAs(piece.file())) {
            close();
            file = storage.reopen(piece.file());
        }
        BlockHosts.Extent span = piece.span();
        if (span.to() - span.from() <= PREFETCH_BYTES) {
            file.prefetch(span.from(), span.to());
        }
        Piece sifted = sieve == null ? piece : sieve.sift(file, piece, types);
        passedRows += piece.ranges().rows() - sifted.ranges().rows();
        return new PieceReader(file, sifted, types);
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
