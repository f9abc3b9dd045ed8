package io.millrace.formats.delta;

import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.formats.parquet.read.DeletedRows;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.PrimitiveIterator;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Where the deleted rows of one file are listed. Tasks load it without Delta Kernel.
 *
 * @param file that holds the bitmap at {@code offset}, or the data file if the bitmap is {@code inline}
 */
record DeletionVector(String id, URI file, int offset, int length, byte @Nullable [] inline, long cardinality)
        implements DeletedRows {
    private static final int PORTABLE_MAGIC = 1681511377;

    @Override
    public Positions load(Configuration conf) throws IOException {
        byte[] bytes = inline != null ? inline : read(conf);
        Roaring64NavigableMap bitmap = new Roaring64NavigableMap();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (Integer.reverseBytes(in.readInt()) != PORTABLE_MAGIC) {
                throw damaged("it is not in the format of Delta's protocol");
            }
            bitmap.deserializePortable(in);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw damaged("its bitmap cannot be decoded");
        }
        if (bitmap.getLongCardinality() != cardinality) {
            throw damaged("it lists " + bitmap.getLongCardinality() + " rows where the log says " + cardinality);
        }
        return () -> positions(bitmap.getLongIterator());
    }

    private static PrimitiveIterator.OfLong positions(LongIterator rows) {
        return new PrimitiveIterator.OfLong() {
            @Override
            public boolean hasNext() {
                return rows.hasNext();
            }

            @Override
            public long nextLong() {
                return rows.next();
            }
        };
    }

    private byte[] read(Configuration conf) throws IOException {
        Path path = new Path(file);
        try (FSDataInputStream in = HadoopPaths.fileSystem(path, conf).open(path)) {
            in.seek(offset);
            if (length < 0 || in.readInt() != length) {
                throw damaged("its length is not the one in the log");
            }
            byte[] bytes = in.readNBytes(length);
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if (in.readInt() != (int) checksum.getValue()) {
                throw damaged("its checksum is wrong");
            }
            return bytes;
        } catch (EOFException e) {
            throw damaged("the file is cut short");
        } catch (FileNotFoundException e) {
            throw damaged("the file is gone");
        }
    }

    private MillraceException damaged(String problem) {
        return new MillraceException(
                ErrorCode.CORRUPT_FILE,
                "The deletion vector " + (inline == null ? "in " : "for ") + new Path(file) + " is unusable: " + problem
                        + ". Restore it, or read another version of the table.");
    }
}
