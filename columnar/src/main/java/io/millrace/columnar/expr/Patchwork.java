package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Assembles a column from parts that were computed for different rows. Rows that no part covers are null. */
final class Patchwork {
    private final DataType type;
    private final List<Column> parts = new ArrayList<>();
    /** For each row, one more than its place in the parts laid end to end. */
    private final int[] sources;

    private int total;

    Patchwork(DataType type, int size) {
        this.type = type;
        this.sources = new int[size];
    }

    /** Gives {@code rows[i]} the value {@code i} of the part, replacing any earlier one. */
    void put(int[] rows, Column part) {
        for (int i = 0; i < part.size(); i++) {
            sources[rows[i]] = total + i + 1;
        }
        total += part.size();
        parts.add(part);
    }

    Column build() {
        if (parts.size() == 1 && total == sources.length) {
            return parts.get(0);
        }
        parts.add(0, Columns.allNull(type, 1));
        return Columns.concat(parts).gather(sources, 0, sources.length);
    }
}
