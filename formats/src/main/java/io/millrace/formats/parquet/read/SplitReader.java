package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads pieces one after another, with one file open at a time. */
final class SplitReader implements BatchReader {
    private final Configuration conf;
    private final List<DataType> types;
    private final Iterator<Piece> pieces;
    private final long totalRows;
    private long returnedRows;
    private @Nullable OpenFile file;
    private @Nullable PieceReader current;

    SplitReader(Configuration conf, List<DataType> types, List<Piece> pieces) {
        this.conf = conf;
        this.types = types;
        this.pieces = pieces.iterator();
        this.totalRows = Piece.rows(pieces);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch batch = current == null ? null : current.next();
        while (batch == null && pieces.hasNext()) {
            Piece piece = pieces.next();
            if (file == null || !file.version().isSameAs(piece.file())) {
                close();
                file = OpenFile.reopen(conf, piece.file());
            }
            current = new PieceReader(file, piece, types);
            batch = current.next();
        }
        if (batch == null) {
            close();
        } else {
            returnedRows += batch.size();
        }
        return batch;
    }

    @Override
    public double progress() {
        return totalRows == 0 ? 1 : (double) returnedRows / totalRows;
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
