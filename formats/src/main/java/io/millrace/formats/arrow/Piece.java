package io.millrace.formats.arrow;

import io.millrace.core.HadoopPaths;
import io.millrace.formats.FileVersion;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Some consecutive rows of a record batch. */
record Piece(Source source, ArrowFile.Block block, long from, long to) implements Serializable {
    /**
     * A file, and what is read of it.
     *
     * @param positions the field behind each scanned column, or a negative number where the file has none
     */
    record Source(FileVersion file, List<StoredField> fields, int[] positions) implements Serializable {
        Path path() {
            return file.path();
        }

        MessageFile open(Configuration conf) throws IOException {
            file.requireUnchanged(HadoopPaths.fileSystem(path(), conf));
            return new MessageFile(conf, file);
        }
    }

    static long rows(List<Piece> pieces) {
        long rows = 0;
        for (Piece piece : pieces) {
            rows += piece.rows();
        }
        return rows;
    }

    static long storedBytes(List<Piece> pieces) {
        double bytes = 0;
        for (Piece piece : pieces) {
            bytes += piece.rows() * piece.bytesPerRow();
        }
        return Math.round(bytes);
    }

    long rows() {
        return to - from;
    }

    double bytesPerRow() {
        return (double) (block.end() - block.offset()) / block.rows();
    }

    Piece withRows(long newFrom, long newTo) {
        return new Piece(source, block, newFrom, newTo);
    }
}
