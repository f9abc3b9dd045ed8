package io.millrace.tuning.sort;

import io.millrace.tuning.merge.SortedRecords;
import java.io.IOException;
import java.util.Arrays;

/** Sorted records with the neighbours of one key folded. These are the repeats that no hash table has met. */
final class FoldedRecords implements SortedRecords {
    private final SortedRecords source;
    private final ByteFold fold;
    private final byte[] resized = new byte[ByteFold.MOST_VALUE_BYTES];
    private byte[] record = {};
    private int keyLength;
    private int valueLength;
    /** Whether the source stands at a record that is not yet part of ours. */
    private boolean hasAhead;

    private long taken;

    FoldedRecords(SortedRecords source, ByteFold fold) throws IOException {
        this.source = source;
        this.fold = fold;
        hasAhead = source.next();
    }

    @Override
    public boolean next() throws IOException {
        if (!hasAhead) {
            return false;
        }
        keyLength = source.keyLength();
        valueLength = source.valueLength();
        int length = keyLength + valueLength;
        if (record.length < length + ByteFold.MOST_VALUE_BYTES) {
            record = new byte[length + ByteFold.MOST_VALUE_BYTES];
        }
        System.arraycopy(source.bytes(), source.keyStart(), record, 0, length);
        do {
            taken++;
            hasAhead = source.next();
        } while (hasAhead && hasSameKey() && foldAhead());
        return true;
    }

    private boolean hasSameKey() {
        int start = source.keyStart();
        // Sorted neighbours share their first bytes, so the last one tells most of them apart.
        return source.keyLength() == keyLength
                && (keyLength == 0 || record[keyLength - 1] == source.bytes()[start + keyLength - 1])
                && Arrays.equals(record, 0, keyLength, source.bytes(), start, start + keyLength);
    }

    private boolean foldAhead() {
        int valueStart = source.keyStart() + keyLength;
        if (fold.foldInto(record, keyLength, source.bytes(), valueStart)) {
            return true;
        }
        int length = fold.foldResized(record, keyLength, source.bytes(), valueStart, resized);
        if (length > 0) {
            System.arraycopy(resized, 0, record, keyLength, length);
            valueLength = length;
        }
        return length > 0;
    }

    /** How many of the source's records have been read. */
    long taken() {
        return taken;
    }

    @Override
    public byte[] bytes() {
        return record;
    }

    @Override
    public int keyStart() {
        return 0;
    }

    @Override
    public int keyLength() {
        return keyLength;
    }

    @Override
    public int valueLength() {
        return valueLength;
    }

    @Override
    public boolean repeatsKey() {
        return false;
    }

    @Override
    public void close() {}
}
