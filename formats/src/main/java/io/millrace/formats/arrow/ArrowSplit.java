package io.millrace.formats.arrow;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Pieces of record batches, with their files' fields, so that a task reads no footer. */
record ArrowSplit(List<DataType> types, List<Piece> pieces, List<String> hosts) implements Split {
    @Override
    public long storedBytes() {
        return Piece.storedBytes(pieces);
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new PiecesReader(conf, types, pieces);
    }
}
