package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The repetition and definition levels of an open page. A flat column's cost nothing until its first null. */
final class PageLevels {
    private static final int[] NONE = new int[0];

    private final int maxRepetition;
    private final int maxDefinition;
    private final int usualEntries;
    private int[] repetitions = NONE;
    private int[] definitions = NONE;
    private int entries;
    private boolean allDefined = true;

    PageLevels(ParquetSchema.Primitive primitive, int usualEntries) {
        this.maxRepetition = primitive.maxRepetition();
        this.maxDefinition = primitive.maxDefinition();
        this.usualEntries = usualEntries;
    }

    int entries() {
        return entries;
    }

    /** Adds rows of a flat column, given null flags only if some row among them is null. */
    void addFlat(boolean @Nullable [] nulls, int from, int to) {
        if (nulls != null || !allDefined) {
            definitions = withRoom(definitions, entries + to - from, usualEntries);
            if (allDefined) {
                Arrays.fill(definitions, 0, entries, 1);
                allDefined = false;
            }
            for (int row = from; row < to; row++) {
                definitions[entries + row - from] = nulls != null && nulls[row] ? 0 : 1;
            }
        }
        entries += to - from;
    }

    void addNested(Leaf.Nesting nesting, int fromEntry, int count) {
        if (maxRepetition > 0) {
            repetitions = withRoom(repetitions, entries + count, usualEntries);
            System.arraycopy(nesting.repetitions(), fromEntry, repetitions, entries, count);
        }
        definitions = withRoom(definitions, entries + count, usualEntries);
        System.arraycopy(nesting.definitions(), fromEntry, definitions, entries, count);
        allDefined = false;
        entries += count;
    }

    /** A page holds whole rows, so one long list can take it past its usual size. */
    static int[] withRoom(int[] array, int needed, int usual) {
        return needed <= array.length ? array : Arrays.copyOf(array, Math.max(needed, usual));
    }

    /** Gives back the room that an outsized row took. */
    static int[] released(int[] array, int usual) {
        return array.length > 2 * usual ? NONE : array;
    }

    /** Writes the levels as a version 1 page starts, and begins the next page. */
    void endPage(ByteBuilder target) {
        if (maxRepetition > 0) {
            encode(repetitions, maxRepetition, target);
        }
        encode(definitions, maxDefinition, target);
        repetitions = released(repetitions, usualEntries);
        definitions = released(definitions, usualEntries);
        entries = 0;
        allDefined = true;
    }

    private void encode(int[] levels, int max, ByteBuilder target) {
        int lengthAt = target.end();
        target.reserve(Integer.BYTES);
        target.endAt(lengthAt + Integer.BYTES);
        if (allDefined) {
            HybridEncoder.encodeRun(1, entries, 1, target);
        } else {
            HybridEncoder.encode(levels, entries, Integer.SIZE - Integer.numberOfLeadingZeros(max), target);
        }
        Bytes.putInt(target.bytes(), lengthAt, target.end() - lengthAt - Integer.BYTES);
    }
}
