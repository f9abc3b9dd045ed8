package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;

/** What a reader has to tell its task besides rows. */
public interface ReadLog {
    /** Fails at the first malformed record. */
    ReadLog STRICT = record -> {
        throw record.failure();
    };

    /** Returns only if the record may be skipped. */
    void rejected(BadRecord record) throws IOException;

    /**
     * Reports the stretch of a file that the split took its records from, when its bounds were guessed. The driver checks
     * that the stretches of one file follow each other without gap or overlap.
     *
     * @param file tells apart the files of a table, and two mentions of one file
     */
    default void covered(String file, long from, long to) {}

    /** Reports records that became another number of rows, since a share of bad records is a share of records. */
    default void reshaped(long records, long rows) {}

    /** Reports how much of a read the disk cache served, and how much it had to fetch. */
    default void cacheRead(long cachedBytes, long fetchedBytes) {}

    /**
     * A record that cannot be read.
     *
     * @param position its offset in bytes
     * @param reason what is wrong, in which column, and what to do
     */
    record BadRecord(String file, long position, String reason, String text) {
        public MillraceException failure() {
            return new MillraceException(ErrorCode.MALFORMED_RECORD, file + " at byte " + position + ": " + reason);
        }
    }
}
