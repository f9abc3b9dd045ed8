package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import java.io.IOException;
import java.util.List;

/** A planned read of some columns, after skipping whatever the driver can rule out. */
public interface Scan {
    /** The rows that the splits return: an estimate, unless the scan {@linkplain #isCertain() is certain}. */
    long rows();

    /** The bytes to be fetched from storage. */
    long storedBytes();

    /** The files that tasks will open, if {@link #splits} goes by their bytes alone, and otherwise 0. */
    default long filesToOpen() {
        return 0;
    }

    /** An estimate of the heap that one column would take as batches, by its position among the scanned columns. */
    long decodedBytes(int column);

    /** What is read and what is skipped, in one line for {@code --explain}. */
    String describe();

    /** Cuts the read into even pieces of about this many stored bytes, combining small files. May be empty. */
    List<Split> splits(long targetBytes) throws IOException;

    /**
     * Reads about {@code rows} rows in many short runs, evenly spread, so that sorted or clustered input is seen
     * fairly. It reads every row of a scan that has no more than that. The same scan gives the same sample.
     */
    List<Batch> sample(int rows) throws IOException;

    /** Whether {@link #rows()} is exact and every sampled row is certainly a row of the table. Text has to guess. */
    default boolean isCertain() {
        return true;
    }
}
