package io.millrace.combiners;

import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.LongColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One group's items: listed while they are few, since even an empty sketch is large, and then in a sketch. */
final class Summary<S extends Sketch> {
    private static final int OBJECT_BYTES = 48;
    private static final int BUFFERED_ITEMS = 128;
    private static final byte LIST = 0;
    private static final byte SKETCH = 1;

    private final SketchFold<S> fold;
    private long[] items = new long[2];
    private int count;
    private @Nullable S sketch;
    private long sketchBytes;

    Summary(SketchFold<S> fold) {
        this.fold = fold;
    }

    /** Adds the state in one row of a {@link SketchFold}'s columns. */
    void merge(LongColumn singleItems, BytesColumn serialized, int row) {
        if (serialized.isNull(row)) {
            add(singleItems.values()[row]);
        } else {
            merge(ByteBuffer.wrap(serialized.bytes(), serialized.offsets()[row], serialized.length(row)));
        }
    }

    private void merge(ByteBuffer serialized) {
        if (serialized.get() == LIST) {
            while (serialized.hasRemaining()) {
                add(serialized.getLong());
            }
            return;
        }
        byte[] bytes = new byte[serialized.remaining()];
        serialized.get(bytes);
        S target = sketch();
        target.merge(bytes);
        sketchBytes = target.retainedBytes();
    }

    private void add(long item) {
        if (count == items.length) {
            makeRoom();
        }
        items[count++] = item;
    }

    private void makeRoom() {
        if (sketch == null && count < fold.listedItems()) {
            items = Arrays.copyOf(items, Math.min(2 * count, fold.listedItems()));
        } else {
            sketch();
        }
    }

    boolean hasSketch() {
        return sketch != null;
    }

    /** A sketch of everything so far. */
    S sketch() {
        S target = sketch == null ? fold.newSketch() : sketch;
        sketch = target;
        target.add(items, count);
        count = 0;
        items = sketchBytes == 0 ? new long[BUFFERED_ITEMS] : items;
        sketchBytes = target.retainedBytes();
        return target;
    }

    /** Everything so far, if there is no sketch. */
    long[] sortedItems() {
        long[] sorted = Arrays.copyOf(items, count);
        Arrays.sort(sorted);
        return sorted;
    }

    byte[] serialize() {
        if (hasSketch()) {
            byte[] bytes = sketch().serialize();
            return ByteBuffer.allocate(1 + bytes.length).put(SKETCH).put(bytes).array();
        }
        ByteBuffer list = ByteBuffer.allocate(1 + Long.BYTES * count).put(LIST);
        list.asLongBuffer().put(items, 0, count);
        return list.array();
    }

    long retainedBytes() {
        return OBJECT_BYTES + 8L * items.length + sketchBytes;
    }
}
