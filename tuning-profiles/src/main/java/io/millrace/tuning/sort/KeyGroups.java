package io.millrace.tuning.sort;

import java.io.IOException;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An open partition as keys that each have values, under an order in which only equal bytes are equal. It calls no
 * comparator and reads each key once. It reuses its key and value, as Hadoop does.
 */
final class KeyGroups<K, V> {
    /** A value that {@link #returnTo} can find again. */
    record Mark(long position, int repeatsLeft, long passed) {}

    /** Stands at the record after the current one, if there is any. */
    private final StoredRecords ahead;

    private final Serial.Reader<K> keys;
    private final Serial.Reader<V> values;
    private boolean hasAhead;
    private boolean aheadHasSameKey;

    private @Nullable K key;
    private byte[] keyBytes = {};
    private int keyStart;
    private int keyLength;

    private @Nullable V value;
    private byte[] valueBytes = {};
    private int valueStart;
    private int valueLength;
    private long position;
    private int repeatsLeft;

    private long taken;
    private long skipped;
    private long mostPassed;

    KeyGroups(StoredRecords records, Serial.Reader<K> keys, Serial.Reader<V> values) throws IOException {
        this.keys = keys;
        this.values = values;
        ahead = records;
        hasAhead = records.next();
    }

    /** Skips what is left of the current key's values. */
    boolean nextKey() throws IOException {
        while (hasValue()) {
            skipped += repeatsLeft;
            repeatsLeft = 0;
            if (aheadHasSameKey) {
                takeRecord();
            }
        }
        if (!hasAhead) {
            return false;
        }
        keyBytes = ahead.keyBytes;
        keyStart = ahead.keyStart;
        keyLength = ahead.keyLength;
        takeRecord();
        return true;
    }

    K readKey() throws IOException {
        key = keys.read(key, keyBytes, keyStart, keyLength);
        return key;
    }

    boolean hasValue() {
        return repeatsLeft > 0 || aheadHasSameKey;
    }

    /** Reads even a repeated value afresh, since a combiner may have changed the object. */
    V nextValue() throws IOException {
        if (repeatsLeft == 0) {
            if (!aheadHasSameKey) {
                throw new NoSuchElementException("iterate past last value");
            }
            takeRecord();
        }
        repeatsLeft--;
        V read = values.read(value, valueBytes, valueStart, valueLength);
        // Storing a reference costs more than reading an int.
        if (read != value) {
            value = read;
        }
        return read;
    }

    private void takeRecord() throws IOException {
        valueBytes = ahead.valueBytes;
        valueStart = ahead.valueStart;
        valueLength = ahead.valueLength;
        position = ahead.position();
        repeatsLeft = ahead.count;
        taken += repeatsLeft;
        hasAhead = ahead.next();
        aheadHasSameKey = hasAhead
                && ahead.keyLength == keyLength
                && Bytes.equal(ahead.keyBytes, ahead.keyStart, keyBytes, keyStart, keyLength);
    }

    /** Marks the value that {@link #nextValue} gave last. */
    Mark mark() {
        return new Mark(position, repeatsLeft + 1, taken - repeatsLeft - 1);
    }

    boolean hasReadSince(Mark mark) {
        return taken - repeatsLeft > mark.passed;
    }

    /** The marked value, which must be one of the current key's, comes next. */
    void returnTo(Mark mark) throws IOException {
        mostPassed = passed();
        ahead.returnTo(mark.position);
        takeRecord();
        repeatsLeft = mark.repeatsLeft;
        taken = mark.passed + repeatsLeft;
    }

    /** How many values have been read or skipped. */
    long passed() {
        return Math.max(mostPassed, taken - repeatsLeft);
    }

    long skipped() {
        return skipped;
    }
}
