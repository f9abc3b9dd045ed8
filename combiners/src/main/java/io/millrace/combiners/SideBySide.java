package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One layout for batches of several kinds that begin with the same keys: the keys, then each kind's other columns. */
final class SideBySide {
    private final List<DataType> types = new ArrayList<>();
    private final List<List<Integer>> columnsOfKind = new ArrayList<>();

    SideBySide(int keyCount, List<List<DataType>> typesOfKind) {
        types.addAll(typesOfKind.get(0).subList(0, keyCount));
        for (List<DataType> kind : typesOfKind) {
            List<Integer> columns = new ArrayList<>(range(0, keyCount));
            columns.addAll(range(types.size(), types.size() + kind.size() - keyCount));
            columnsOfKind.add(columns);
            types.addAll(kind.subList(keyCount, kind.size()));
        }
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    List<DataType> types() {
        return types;
    }

    /** Fills the other kinds' columns with nulls. */
    Batch widen(int kind, Batch batch) {
        List<Column> columns = new ArrayList<>(types.size());
        for (int column = 0; column < types.size(); column++) {
            int own = columnsOfKind.get(kind).indexOf(column);
            columns.add(own < 0 ? Columns.allNull(types.get(column), batch.size()) : batch.column(own));
        }
        return new Batch(batch.size(), columns);
    }

    Batch narrow(int kind, Batch wide) {
        return wide.select(columnsOfKind.get(kind));
    }
}
