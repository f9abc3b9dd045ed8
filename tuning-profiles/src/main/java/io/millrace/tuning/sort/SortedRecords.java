package io.millrace.tuning.sort;

import java.io.IOException;

/**
 * A cursor over records in key order, a partition at a time. Open partitions in rising order, and read each to its end.
 * The fields describe the current record; its bytes are valid until the next call.
 */
abstract class SortedRecords {
    byte[] keyBytes = {};
    int keyStart;
    int keyLength;
    byte[] valueBytes = {};
    int valueStart;
    int valueLength;
    /** How many times in a row the record occurs. */
    int count = 1;

    /** Returns whether the partition has records. */
    abstract boolean open(int partition) throws IOException;

    abstract boolean next() throws IOException;

    final void setKey(byte[] bytes, int frame) {
        keyBytes = bytes;
        keyStart = Frame.keyStart(bytes, frame);
        keyLength = Frame.keyLength(bytes, frame);
    }

    final void setValue(byte[] bytes, int frame) {
        valueBytes = bytes;
        valueStart = Frame.valueStart(bytes, frame);
        valueLength = Frame.valueLength(bytes, frame);
    }
}
