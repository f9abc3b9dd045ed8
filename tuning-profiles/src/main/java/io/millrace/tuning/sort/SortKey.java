package io.millrace.tuning.sort;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** A key made ready for many comparisons: found in the arena, and read if the comparator would read it each time. */
final class SortKey {
    private final KeyOrder order;
    private final @Nullable Parsed parsed;
    private byte[] bytes = {};
    private int start;
    private int length;

    private record Parsed(WritableComparator comparator, WritableComparable<?> key, DataInputBuffer input) {}

    SortKey(KeyOrder order) {
        this.order = order;
        WritableComparator objects = order.objectComparator();
        parsed = objects == null ? null : new Parsed(objects, objects.newKey(), new DataInputBuffer());
    }

    void set(Arena arena, long entry) throws IOException {
        bytes = arena.chunkAt(Entry.address(entry));
        int at = Arena.offset(Entry.address(entry));
        start = Frame.keyStart(bytes, at);
        length = Frame.keyLength(bytes, at);
        if (parsed != null) {
            parsed.input.reset(bytes, start, length);
            parsed.key.readFields(parsed.input);
        }
    }

    int compare(SortKey other) {
        if (parsed != null) {
            return parsed.comparator.compare(parsed.key, requireNonNull(other.parsed).key);
        }
        return order.compare(bytes, start, length, other.bytes, other.start, other.length);
    }
}
