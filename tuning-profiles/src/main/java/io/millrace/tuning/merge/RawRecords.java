package io.millrace.tuning.merge;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/**
 * Sorted records in the form that Hadoop's reducers, combiners and writers take.
 *
 * <p>Keys and values are copied to the start of arrays of their own, as Hadoop's merge of files leaves them. Users' code
 * can depend on that: the old API lets a deserialiser read past a record that starts further in.
 */
public final class RawRecords implements RawKeyValueIterator {
    private static final int RECORDS_PER_PROGRESS_UPDATE = 1024;

    private final SortedRecords records;
    private final long totalRawBytes;
    private final DataInputBuffer key = new DataInputBuffer();
    private final DataInputBuffer value = new DataInputBuffer();
    private final Progress progress = new Progress();
    private long count;
    private long rawBytes;
    private boolean finished;

    /** @param totalRawBytes the raw length of the segments behind the records, against which progress is measured */
    public RawRecords(SortedRecords records, long totalRawBytes) {
        this.records = records;
        this.totalRawBytes = totalRawBytes;
    }

    @Override
    public boolean next() throws IOException {
        if (finished || !records.next()) {
            finished = true;
            progress.set(1);
            return false;
        }
        byte[] bytes = records.bytes();
        int start = records.keyStart();
        int keyLength = records.keyLength();
        int valueLength = records.valueLength();
        copy(bytes, start, keyLength, key);
        copy(bytes, start + keyLength, valueLength, value);
        rawBytes += (long) WritableUtils.getVIntSize(keyLength)
                + WritableUtils.getVIntSize(valueLength)
                + keyLength
                + valueLength;
        if (count++ % RECORDS_PER_PROGRESS_UPDATE == 0) {
            progress.set((float) rawBytes / totalRawBytes);
        }
        return true;
    }

    private static void copy(byte[] bytes, int start, int length, DataInputBuffer target) {
        byte[] own = target.getData();
        if (own.length < length) {
            own = new byte[Math.max(length, length + length / 4)];
        }
        System.arraycopy(bytes, start, own, 0, length);
        target.reset(own, length);
    }

    @Override
    public DataInputBuffer getKey() {
        return key;
    }

    @Override
    public DataInputBuffer getValue() {
        return value;
    }

    @Override
    public Progress getProgress() {
        return progress;
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
