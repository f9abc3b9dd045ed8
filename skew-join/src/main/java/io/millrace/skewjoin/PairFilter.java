package io.millrace.skewjoin;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.expr.UsedColumns;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tests a join's condition on pairs of row numbers, gathering only the columns that it reads. For one thread. */
final class PairFilter {
    private final RowFilter filter;
    private final List<Integer> used;
    private final int width;
    private final PairColumns columns;
    private int tested;
    private int kept;

    PairFilter(JoinSpec spec, Expr condition) {
        Set<Integer> read = new TreeSet<>();
        UsedColumns.add(condition, read);
        this.filter = new RowFilter(condition);
        this.used = List.copyOf(read);
        this.width = spec.width();
        this.columns = new PairColumns(spec, used);
    }

    /** Moves the pairs that pass to the front of the row numbers, in order, and returns how many they are. */
    int keep(PairColumns.Rows left, PairColumns.Rows right, int count, boolean wide) throws IOException {
        int[] leftRows = requireNonNull(left.numbers());
        int[] rightRows = requireNonNull(right.numbers());
        tested = 0;
        kept = 0;
        columns.push(left, right, count, wide, pairs -> {
            int first = tested;
            int next = kept;
            for (int passed : filter.select(UsedColumns.spread(pairs, used, width))) {
                leftRows[next] = leftRows[first + passed];
                rightRows[next++] = rightRows[first + passed];
            }
            tested += pairs.size();
            kept = next;
        });
        return kept;
    }
}
