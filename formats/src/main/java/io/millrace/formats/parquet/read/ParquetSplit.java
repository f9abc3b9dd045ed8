package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Pieces of row groups, with the places of their chunks, so that a task reads no footer. It may hold thousands, so it
 * writes them as bare numbers: Java's serialisation of as many objects would take seconds.
 */
final class ParquetSplit implements Split {
    private static final long serialVersionUID = 1L;

    private final List<DataType> types;
    private final @Nullable Sieve sieve;
    private final List<String> hosts;
    private transient List<Piece> pieces;

    ParquetSplit(List<DataType> types, @Nullable Sieve sieve, List<Piece> pieces, List<String> hosts) {
        this.types = List.copyOf(types);
        this.sieve = sieve;
        this.pieces = List.copyOf(pieces);
        this.hosts = List.copyOf(hosts);
    }

    @Override
    public long storedBytes() {
        return Piece.storedBytes(pieces);
    }

    @Override
    public List<String> hosts() {
        return hosts;
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new SplitReader(conf, log, types, sieve, pieces);
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        PieceList.write(pieces, out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        pieces = PieceList.read(in, types.size());
    }
}
