package io.millrace.tuning.merge;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.IFileInputStream;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.util.Progressable;

/**
 * One partition's sorted records in a local file, in Hadoop's IFile format.
 *
 * @param rawLength the bytes of the records and the end marker, before compression
 * @param storedLength the bytes in the file, with the checksum
 */
public record Segment(File file, long offset, long rawLength, long storedLength) {
    private static final int END_MARKER_BYTES = 2;
    private static final int SMALLEST_READ_BYTES = 4096;

    public static Segment of(Path localFile, IndexRecord index) {
        return new Segment(new File(localFile.toUri().getPath()), index.startOffset, index.rawLength, index.partLength);
    }

    public boolean isEmpty() {
        return rawLength <= END_MARKER_BYTES;
    }

    /** Reads the stored bytes through {@code scratch}, and throws unless they match their checksum. */
    public void verify(Configuration conf, byte[] scratch, Progressable progress) throws IOException {
        try (InputStream in = open(conf)) {
            InputStream checked = new IFileInputStream(in, storedLength, conf);
            while (checked.read(scratch) >= 0) {
                progress.progress();
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Through Hadoop's file system, so that the task's counters include the bytes. Large reads bypass its buffer. */
    InputStream open(Configuration conf) throws IOException {
        FSDataInputStream in = FileSystem.getLocal(conf).getRaw().open(new Path(file.toURI()), SMALLEST_READ_BYTES);
        try {
            in.seek(offset);
            return in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    IOException unreadable(IOException cause) {
        return new IOException(
                "Cannot read the map output at byte " + offset + " of " + file + ": " + cause.getMessage()
                        + ". Check the disk that holds it, and run the job again.",
                cause);
    }
}
