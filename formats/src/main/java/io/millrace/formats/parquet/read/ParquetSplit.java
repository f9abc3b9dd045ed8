package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Pieces of row groups, with the places of their chunks, so that a task reads no footer. */
record ParquetSplit(List<DataType> types, List<Piece> pieces, List<String> hosts) implements Split {
    ParquetSplit {
        types = List.copyOf(types);
        pieces = List.copyOf(pieces);
        hosts = List.copyOf(hosts);
    }

    @Override
    public long storedBytes() {
        return Piece.storedBytes(pieces);
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new SplitReader(conf, types, pieces);
    }
}
