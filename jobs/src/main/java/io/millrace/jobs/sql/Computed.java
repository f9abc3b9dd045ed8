package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the values that an operator needs as columns of its input. */
final class Computed {
    private final Symbols symbols;
    private final Rel input;
    private final Set<ColumnRef> available;
    private final Map<Expr, ColumnRef> columns = new LinkedHashMap<>();

    Computed(Symbols symbols, Rel input) {
        this.symbols = symbols;
        this.input = input;
        this.available = new HashSet<>(input.columns());
    }

    ColumnRef column(Expr value) {
        return columns.computeIfAbsent(
                value,
                unused -> value instanceof ColumnRef own && available.contains(own) ? own : symbols.fresh(value));
    }

    List<ColumnRef> columns(List<Expr> values) {
        return values.stream().map(this::column).distinct().toList();
    }

    /** The keys as columns, but for those that can break no tie. */
    List<SortKey> order(List<SortKey> keys) {
        Set<Expr> used = new HashSet<>();
        List<SortKey> order = new ArrayList<>();
        for (SortKey key : keys) {
            if (used.add(column(key.value()))) {
                order.add(key.map(this::column));
            }
        }
        return order;
    }

    /** The input, with the columns asked for. */
    Rel added() {
        Map<ColumnRef, Expr> values = Rels.pairing(List.copyOf(columns.values()), List.copyOf(columns.keySet()));
        values.keySet().removeAll(available);
        return Rels.extend(input, values);
    }
}
