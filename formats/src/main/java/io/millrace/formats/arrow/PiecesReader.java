package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads pieces in turn, with one file open at a time. */
final class PiecesReader implements BatchReader {
    private final Configuration conf;
    private final List<DataType> types;
    private final List<Piece> pieces;
    private final long rows;
    private @Nullable BlockReader reader;
    private int current;
    private long rowsOfCurrent;
    private long rowsReturned;

    PiecesReader(Configuration conf, List<DataType> types, List<Piece> pieces) {
        this.conf = conf;
        this.types = types;
        this.pieces = pieces;
        rows = Piece.rows(pieces);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each mention of a file has its own source.
    public @Nullable Batch next() throws IOException {
        if (current == pieces.size()) {
            return null;
        }
        Piece piece = pieces.get(current);
        if (reader == null) {
            reader = new BlockReader(conf, piece.source(), types);
        }
        Batch batch = reader.read(piece.block(), piece.from() + rowsOfCurrent, piece.to());
        rowsReturned += batch.size();
        rowsOfCurrent += batch.size();
        if (rowsOfCurrent == piece.rows()) {
            rowsOfCurrent = 0;
            if (++current == pieces.size() || pieces.get(current).source() != piece.source()) {
                close();
            }
        }
        return batch;
    }

    @Override
    public double progress() {
        return rows == 0 ? 1 : (double) rowsReturned / rows;
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
