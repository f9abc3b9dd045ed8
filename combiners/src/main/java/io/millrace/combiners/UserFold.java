package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fold of a user's function. Its state's first column only tells whether there is one; the user's values follow. */
final class UserFold implements Fold {
    private static final int OBJECT_BYTES = 48;

    private final String name;
    private final List<Operand> operands;
    private final List<DataType> argumentTypes;
    private final UserFunction function;

    UserFold(AggregateFunction function, List<Operand> operands) {
        this.name = function.name();
        this.operands = operands;
        this.argumentTypes = operands.stream().map(Operand::type).toList();
        this.function = new UserFunction(function, argumentTypes);
    }

    Algebra algebra() {
        return new Algebra(function.resultType(), List.of(this), states -> {
            Column presence = states.get(0);
            List<@Nullable Object> results = new ArrayList<>(presence.size());
            for (int row = 0; row < presence.size(); row++) {
                results.add(presence.isNull(row) ? null : function.finish(state(states, row)));
            }
            return Values.column(function.resultType(), results);
        });
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Operand> operands() {
        return operands;
    }

    @Override
    public List<DataType> stateTypes() {
        return Stream.concat(Stream.of(DataType.BOOLEAN), function.stateTypes().stream())
                .toList();
    }

    @Override
    public List<Column> lift(Batch arguments) {
        boolean[] nulls = Columns.anyNull(arguments.columns());
        @Nullable Tuple[] states = new Tuple[arguments.size()];
        for (int row = 0; row < states.length; row++) {
            if (nulls == null || !nulls[row]) {
                states[row] = function.start(Tuple.ofRow(argumentTypes, arguments.columns(), row));
            }
        }
        List<Column> columns = columns(states, 0, states.length);
        columns.set(0, columns.get(0).withNulls(nulls));
        return columns;
    }

    @Override
    public Accumulator newAccumulator() {
        return new States();
    }

    private Tuple state(List<Column> columns, int row) {
        return Tuple.ofRow(function.stateTypes(), columns.subList(1, columns.size()), row);
    }

    private List<Column> columns(@Nullable Tuple[] states, int from, int to) {
        List<Column> columns = new ArrayList<>();
        columns.add(Constants.ones(to - from));
        for (int index = 0; index < function.stateTypes().size(); index++) {
            List<@Nullable Object> values = new ArrayList<>(to - from);
            for (int row = from; row < to; row++) {
                Tuple state = states[row];
                values.add(state == null ? null : state.get(index));
            }
            columns.add(Values.column(function.stateTypes().get(index), values));
        }
        return columns;
    }

    private static long heapBytes(Tuple state) {
        long bytes = OBJECT_BYTES;
        for (int index = 0; index < state.size(); index++) {
            Object value = state.get(index);
            if (value instanceof String text) {
                bytes += OBJECT_BYTES + 2L * text.length();
            } else if (value instanceof byte[] binary) {
                bytes += OBJECT_BYTES + binary.length;
            } else {
                bytes += value instanceof Long || value instanceof Double ? OBJECT_BYTES / 2 : 2 * OBJECT_BYTES;
            }
        }
        return bytes;
    }

    private final class States extends Accumulator {
        private @Nullable Tuple[] states = new Tuple[0];
        private long tupleBytes;

        @Override
        void grow(int newCapacity) {
            states = Arrays.copyOf(states, newCapacity);
        }

        @Override
        void merge(RowGroups rows, Batch added) {
            int[] groups = rows.groupOfRow();
            for (int row = 0; row < groups.length; row++) {
                Tuple before = states[groups[row]];
                Tuple after = state(added.columns(), row);
                if (before != null) {
                    tupleBytes -= heapBytes(before);
                    after = function.merge(before, after);
                }
                states[groups[row]] = after;
                tupleBytes += heapBytes(after);
            }
        }

        @Override
        List<Column> read(int from, int to) {
            return columns(states, from, to);
        }

        @Override
        long stateBytes() {
            return 8L * states.length + tupleBytes;
        }
    }
}
