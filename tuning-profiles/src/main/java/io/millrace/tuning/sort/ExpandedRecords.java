package io.millrace.tuning.sort;

import io.millrace.tuning.merge.SortedRecords;
import java.io.IOException;

/** A store's open partition as a file would hold it: every repeat on its own, and every value after its key. */
final class ExpandedRecords implements SortedRecords {
    private final StoredRecords stored;
    private byte[] joined = {};
    private byte[] bytes = joined;
    private int keyStart;
    private int repeatsLeft;
    private boolean repeatsKey;

    ExpandedRecords(StoredRecords stored) {
        this.stored = stored;
    }

    @Override
    public boolean next() throws IOException {
        repeatsKey = repeatsLeft > 0;
        if (repeatsKey) {
            repeatsLeft--;
            return true;
        }
        do {
            if (!stored.next()) {
                return false;
            }
        } while (stored.count == 0);
        repeatsLeft = stored.count - 1;
        if (stored.keyBytes == stored.valueBytes && stored.keyStart + stored.keyLength == stored.valueStart) {
            bytes = stored.keyBytes;
            keyStart = stored.keyStart;
        } else {
            join();
        }
        return true;
    }

    private void join() {
        int length = stored.keyLength + stored.valueLength;
        if (joined.length < length) {
            joined = new byte[Math.max(length, length + length / 4)];
        }
        System.arraycopy(stored.keyBytes, stored.keyStart, joined, 0, stored.keyLength);
        System.arraycopy(stored.valueBytes, stored.valueStart, joined, stored.keyLength, stored.valueLength);
        bytes = joined;
        keyStart = 0;
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int keyStart() {
        return keyStart;
    }

    @Override
    public int keyLength() {
        return stored.keyLength;
    }

    @Override
    public int valueLength() {
        return stored.valueLength;
    }

    @Override
    public boolean repeatsKey() {
        return repeatsKey;
    }

    @Override
    public void close() {}
}
