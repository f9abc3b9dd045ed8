package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The least or greatest {@code order}, and the {@code value} of a row that has it. The value may be of any type. */
record BestBy(Extreme extreme, Operand value, Operand order) implements Fold {
    Algebra algebra() {
        return new Algebra(value.type(), List.of(this), states -> states.get(1));
    }

    @Override
    public String name() {
        return extreme == Extreme.MIN ? "min by" : "max by";
    }

    @Override
    public List<Operand> operands() {
        return List.of(order, value);
    }

    @Override
    public List<DataType> stateTypes() {
        return List.of(order.type(), value.type());
    }

    @Override
    public List<Column> lift(Batch operands) {
        return operands.columns();
    }

    @Override
    public Accumulator newAccumulator() {
        return new Winners(extreme.accumulator(order.type()), value.type());
    }

    /** Appends each batch's winning values, and drops the beaten ones once they take as much room as the rest. */
    private static final class Winners extends Accumulator {
        private static final long MIN_COMPACTED_BYTES = 4096;

        private final ExtremeAccumulator orders;
        private final List<Column> values = new ArrayList<>();

        /** Where each group's value is among all the values. The first of those is null, for groups without one. */
        private int[] placeOfGroup = new int[0];

        private int groupCount;
        private int valueCount = 1;
        private long valueBytes;
        private long compactedBytes;

        Winners(ExtremeAccumulator orders, DataType valueType) {
            this.orders = orders;
            values.add(Columns.allNull(valueType, 1));
        }

        @Override
        void grow(int newCapacity) {
            orders.grow(newCapacity);
            placeOfGroup = Arrays.copyOf(placeOfGroup, newCapacity);
        }

        @Override
        void merge(RowGroups rows, Batch states) {
            groupCount = rows.groupCount();
            orders.merge(rows, states);
            int[] groups = rows.groupOfRow();
            IntPredicate isBest = orders.isBest(groups, states.column(0));
            int[] winners = new int[groups.length];
            int count = 0;
            for (int row = 0; row < groups.length; row++) {
                if (isBest.test(row) && placeOfGroup[groups[row]] < valueCount) {
                    placeOfGroup[groups[row]] = valueCount + count;
                    winners[count++] = row;
                }
            }
            if (count > 0) {
                append(withoutDictionaries(states.column(1).gather(winners, 0, count)));
            }
            if (valueBytes > 2 * compactedBytes + 4L * groupCount + MIN_COMPACTED_BYTES) {
                compact();
            }
        }

        /** A few rows must not keep a whole dictionary alive. */
        private static Column withoutDictionaries(Column column) {
            if (column instanceof NestedColumn nested) {
                List<Column> children = nested.children().stream()
                        .map(Winners::withoutDictionaries)
                        .toList();
                return new NestedColumn(nested.size(), nested.offsets(), children, nested.nulls());
            }
            return column instanceof DictionaryColumn ? BytesColumn.flatten(column) : column;
        }

        private void append(Column column) {
            values.add(column);
            valueCount += column.size();
            valueBytes += column.retainedBytes();
        }

        private void compact() {
            int[] kept = new int[groupCount + 1];
            for (int group = 0; group < groupCount; group++) {
                kept[group + 1] = placeOfGroup[group];
                placeOfGroup[group] = group + 1;
            }
            Column all = Columns.concat(values);
            values.clear();
            valueCount = 0;
            valueBytes = 0;
            append(all.gather(kept, 0, kept.length));
            compactedBytes = valueBytes;
        }

        @Override
        List<Column> read(int from, int to) {
            if (values.size() > 1) {
                compact();
            }
            return List.of(orders.read(from, to).get(0), values.get(0).gather(placeOfGroup, from, to));
        }

        @Override
        long stateBytes() {
            return orders.stateBytes() + 4L * placeOfGroup.length + valueBytes;
        }
    }
}
