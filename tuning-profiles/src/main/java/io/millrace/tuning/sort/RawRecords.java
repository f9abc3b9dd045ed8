package io.millrace.tuning.sort;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/** An open partition as Hadoop's combiner runner reads it. */
final class RawRecords implements RawKeyValueIterator {
    private final SortedRecords records;
    private final DataInputBuffer key = new DataInputBuffer();
    private final DataInputBuffer value = new DataInputBuffer();
    private final Progress progress = new Progress();
    private int repeatsLeft;
    private boolean ended;

    RawRecords(SortedRecords records) {
        this.records = records;
    }

    @Override
    public boolean next() throws IOException {
        if (repeatsLeft > 0) {
            repeatsLeft--;
        } else if (!ended && records.next()) {
            repeatsLeft = records.count - 1;
        } else {
            ended = true;
        }
        return !ended;
    }

    @Override
    public DataInputBuffer getKey() {
        key.reset(records.keyBytes, records.keyStart, records.keyLength);
        return key;
    }

    @Override
    public DataInputBuffer getValue() {
        value.reset(records.valueBytes, records.valueStart, records.valueLength);
        return value;
    }

    @Override
    public Progress getProgress() {
        return progress;
    }

    @Override
    public void close() {}
}
