package io.millrace.formats.arrow;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Some consecutive rows of a record batch. */
record Piece(Source source, ArrowFile.Block block, long from, long to) implements Serializable {
    /**
     * A file as it was when listed.
     *
     * @param positions the field behind each scanned column, or a negative number where the file has none
     */
    record Source(URI uri, long length, long modifiedSeconds, List<StoredField> fields, int[] positions)
            implements Serializable {
        static Source of(ArrowFile file, int[] positions) {
            FileStatus status = file.status();
            return new Source(status.getPath().toUri(), status.getLen(), seconds(status), file.fields(), positions);
        }

        /** Some object stores give milliseconds in a listing, but only seconds for a single file. */
        private static long seconds(FileStatus status) {
            return status.getModificationTime() / 1000;
        }

        Path path() {
            return new Path(uri);
        }

        MessageFile open(Configuration conf) throws IOException {
            FileStatus now = path().getFileSystem(conf).getFileStatus(path());
            if (now.getLen() != length || seconds(now) != modifiedSeconds) {
                throw new MillraceException(
                        ErrorCode.IO_ERROR,
                        path() + " changed after the job was planned. Run again once it is complete.");
            }
            return new MessageFile(conf, path(), length);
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
