package io.millrace.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.NestedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the values of one slot into a column. Each row owns a stretch of bytes, or of the children's rows. */
abstract class ValueBuilder {
    private static final int MIN_CAPACITY = 16;

    /** Hears of rows whose values turn out not to fit, once they are converted. */
    interface Misfits {
        void found(int row, Misfit misfit);
    }

    final RowParser owner;
    final Slot slot;

    /** The keys that lead here, for messages. */
    final String path;

    int size;
    int[] offsets = new int[MIN_CAPACITY + 1];
    private boolean[] nulls = new boolean[MIN_CAPACITY];
    private boolean anyNull;

    ValueBuilder(RowParser owner, Slot slot, String path) {
        this.owner = owner;
        this.slot = slot;
        this.path = path;
    }

    static ValueBuilder of(RowParser owner, Slot slot, String path) {
        return switch (slot.type().kind()) {
            case STRUCT ->
                new StructBuilder(
                        owner,
                        slot,
                        path,
                        IntStream.range(0, slot.children().size()).boxed().toList());
            case LIST, MAP -> new CollectionBuilder(owner, slot, path);
            default -> new ScalarBuilder(owner, slot, path);
        };
    }

    /** Adds the value that starts at the token, which is not a null. After a failure, {@link #truncate} must follow. */
    abstract void add(JsonParser parser, JsonToken token) throws IOException;

    /** The rows so far, which are then forgotten. */
    abstract Column build(Misfits misfits);

    final void addOrNull(JsonParser parser, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NULL) {
            addNull();
        } else {
            add(parser, token);
        }
    }

    final void addNull() {
        endRow(offsets[size]);
        nulls[size - 1] = true;
        anyNull = true;
    }

    void truncate(int newSize) {
        Arrays.fill(nulls, newSize, size, false);
        size = newSize;
    }

    final void endRow(int end) {
        if (size == nulls.length) {
            nulls = Arrays.copyOf(nulls, 2 * size);
            offsets = Arrays.copyOf(offsets, 2 * size + 1);
        }
        offsets[++size] = end;
    }

    final boolean @Nullable [] nulls() {
        return anyNull ? nulls : null;
    }

    /** Leaves the arrays to the column that was built from them. */
    final void startAfresh() {
        int capacity = Math.max(MIN_CAPACITY, size);
        nulls = new boolean[capacity];
        offsets = new int[capacity + 1];
        anyNull = false;
        size = 0;
    }

    final NestedColumn buildNested(List<ValueBuilder> children, Misfits misfits) {
        List<Column> columns = new ArrayList<>();
        for (ValueBuilder child : children) {
            columns.add(child.build((childRow, misfit) -> misfits.found(rowOwning(childRow), misfit)));
        }
        NestedColumn column = new NestedColumn(size, offsets, columns, nulls());
        startAfresh();
        return column;
    }

    private int rowOwning(int childRow) {
        int found = Arrays.binarySearch(offsets, 0, size + 1, childRow);
        int row = found < 0 ? -found - 2 : found;
        while (offsets[row + 1] <= childRow) {
            row++;
        }
        return row;
    }

    final Misfit misfit(JsonParser parser, JsonToken token) throws IOException {
        String value = switch (token) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "an array";
            case VALUE_STRING -> '"' + parser.getText() + '"';
            default -> parser.getText();
        };
        return Misfit.ofValue(slot, path, value);
    }

    final Misfit repeatedKey(String keyPath) {
        return Misfit.ofLine("key \"" + keyPath + "\" occurs twice in one object");
    }
}
