package io.millrace.tuning.sort;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * A key made ready for many comparisons: with its prefix, or read into an object if the comparator would otherwise
 * read it each time. It is valid while its bytes are.
 */
final class SortKey {
    private final KeyOrder order;
    private final @Nullable Parsed parsed;
    private byte[] bytes = {};
    private int start;
    private int length;
    private long prefix;

    private record Parsed(WritableComparator comparator, WritableComparable<?> key, DataInputBuffer input) {}

    SortKey(KeyOrder order) {
        this.order = order;
        WritableComparator objects = order.objectComparator();
        parsed = objects == null ? null : new Parsed(objects, objects.newKey(), new DataInputBuffer());
    }

    void set(byte[] keyBytes, int keyStart, int keyLength) throws IOException {
        if (parsed != null) {
            parsed.input.reset(keyBytes, keyStart, keyLength);
            parsed.key.readFields(parsed.input);
            return;
        }
        bytes = keyBytes;
        start = keyStart;
        length = keyLength;
        prefix = order.prefix(keyBytes, keyStart, keyLength);
    }

    void set(Arena arena, long entry) throws IOException {
        byte[] chunk = arena.chunkAt(Entry.address(entry));
        int at = Arena.offset(Entry.address(entry));
        set(chunk, Frame.keyStart(chunk, at), Frame.keyLength(chunk, at));
    }

    int compare(SortKey other) {
        if (parsed != null) {
            return parsed.comparator.compare(parsed.key, requireNonNull(other.parsed).key);
        }
        if (prefix != other.prefix) {
            return Long.compareUnsigned(prefix, other.prefix);
        }
        return order.prefixIsWholeKey()
                ? 0
                : order.compare(bytes, start, length, other.bytes, other.start, other.length);
    }
}
