package io.millrace.formats;

import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The share of a scan that one task reads. It gives the same rows in the same order every time. */
public interface Split extends Serializable {
    long storedBytes();

    /** The hosts that store most of it. */
    List<String> hosts();

    BatchReader open(Configuration conf, ReadLog log) throws IOException;

    /** Opens a reader that fails at the first malformed record. */
    default BatchReader open(Configuration conf) throws IOException {
        return open(conf, ReadLog.STRICT);
    }

    /**
     * Throws {@code SPLIT_MISGUESSED} if the split guessed where its first record starts, and was wrong. It may read a
     * whole file, so it is called only after an error in the data, which a wrong guess could have caused.
     */
    default void confirmGuess(Configuration conf) throws IOException {}
}
