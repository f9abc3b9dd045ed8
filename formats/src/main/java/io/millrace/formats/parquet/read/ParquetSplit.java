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

    /** The driver makes a split's pieces only while it needs them. */
    interface Pieces {
        List<Piece> get() throws IOException;
    }

    private final List<DataType> types;
    private final @Nullable Sieve sieve;
    private final List<String> hosts;
    private final long storedBytes;
    private transient Pieces pieces;

    ParquetSplit(List<DataType> types, @Nullable Sieve sieve, Pieces pieces, long storedBytes, List<String> hosts) {
        this.types = List.copyOf(types);
        this.sieve = sieve;
        this.pieces = pieces;
        this.storedBytes = storedBytes;
        this.hosts = List.copyOf(hosts);
    }

    @Override
    public long storedBytes() {
        return storedBytes;
    }

    @Override
    public List<String> hosts() {
        return hosts;
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) throws IOException {
        return new SplitReader(conf, log, types, sieve, pieces.get());
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        PieceList.write(pieces.get(), out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        List<Piece> read = PieceList.read(in, types.size());
        pieces = () -> read;
    }
}
