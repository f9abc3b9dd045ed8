package io.millrace.formats.text;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A file, and the way in which its text becomes the columns of a scan. */
public interface TextSource extends Serializable {
    TextFile file();

    /** Reads the records of the window's piece. Closing the reader closes the window. */
    BatchReader open(TextWindow window, ReadLog log);

    /** The file as this many pieces. */
    default List<TextPiece> cut(Configuration conf, int count) throws IOException {
        List<TextPiece> pieces = new ArrayList<>(count);
        for (int ordinal = 0; ordinal < count; ordinal++) {
            pieces.add(new TextPiece(file(), ordinal, count));
        }
        return pieces;
    }

    /** As {@link Split#confirmGuess}, for one piece. */
    default void confirmGuess(Configuration conf, TextPiece piece) throws IOException {}
}
