package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Varints.next;
import static io.millrace.formats.parquet.read.Varints.put;
import static java.util.Objects.requireNonNull;

import io.millrace.formats.FileVersion;
import io.millrace.formats.RowRanges;
import java.io.DataInput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.jspecify.annotations.Nullable;

/** The serial form of pieces: their distinct shapes and deleted rows as objects, and all else as one array of bytes. */
final class PieceList {
    private static final int NO_SHAPE = -1;
    private static final int NO_DELETIONS = -1;

    private PieceList() {}

    static void write(List<Piece> pieces, ObjectOutputStream target) throws IOException {
        DataOutputBuffer out = new DataOutputBuffer();
        IdentityHashMap<Shape, Integer> shapeNumbers = new IdentityHashMap<>();
        List<Shape> shapes = new ArrayList<>();
        List<DeletedRows> deleted = new ArrayList<>();
        for (Piece piece : pieces) {
            out.writeUTF(piece.file().path().toUri().toString());
            put(
                    out,
                    piece.file().length(),
                    piece.file().modifiedMillis(),
                    piece.groupRows(),
                    piece.ranges().count());
            put(out, piece.ranges().bounds());
            Deletions deletions = piece.deletions();
            put(out, deletions == null ? NO_DELETIONS : deletions.firstRow());
            if (deletions != null) {
                deleted.add(deletions.rows());
            }
            for (ColumnChunks column : piece.columns()) {
                if (column == null) {
                    put(out, NO_SHAPE);
                    continue;
                }
                if (shapeNumbers.putIfAbsent(column.shape(), shapes.size()) == null) {
                    shapes.add(column.shape());
                }
                put(out, requireNonNull(shapeNumbers.get(column.shape())));
                for (Chunk chunk : column.leaves()) {
                    chunk.write(out);
                }
            }
        }
        target.writeObject(shapes.toArray(new Shape[0]));
        target.writeObject(deleted.toArray(new DeletedRows[0]));
        target.writeObject(Arrays.copyOf(out.getData(), out.getLength()));
    }

    static List<Piece> read(ObjectInputStream source, int columnCount) throws IOException, ClassNotFoundException {
        Shape[] shapes = (Shape[]) source.readObject();
        Iterator<DeletedRows> deleted =
                List.of((DeletedRows[]) source.readObject()).iterator();
        byte[] bytes = (byte[]) source.readObject();
        DataInputBuffer in = new DataInputBuffer();
        in.reset(bytes, bytes.length);
        List<Piece> pieces = new ArrayList<>();
        while (in.getPosition() < bytes.length) {
            FileVersion file = new FileVersion(new Path(URI.create(in.readUTF())), next(in), next(in));
            long groupRows = next(in);
            long[] bounds = new long[2 * (int) next(in)];
            for (int i = 0; i < bounds.length; i++) {
                bounds[i] = next(in);
            }
            long firstRow = next(in);
            Deletions deletions = firstRow == NO_DELETIONS ? null : new Deletions(deleted.next(), firstRow);
            @Nullable ColumnChunks[] columns = new ColumnChunks[columnCount];
            for (int column = 0; column < columnCount; column++) {
                int shape = (int) next(in);
                columns[column] = shape == NO_SHAPE ? null : readChunks(in, shapes[shape]);
            }
            pieces.add(new Piece(file, groupRows, columns, new RowRanges(bounds), deletions));
        }
        return pieces;
    }

    private static ColumnChunks readChunks(DataInput in, Shape shape) throws IOException {
        List<Chunk> chunks = new ArrayList<>(1);
        for (StoredColumn leaf : shape.leaves()) {
            chunks.add(Chunk.read(leaf, in));
        }
        return new ColumnChunks(shape, chunks);
    }
}
