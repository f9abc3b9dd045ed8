package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A GROUP BY, taken apart by its aggregates' algebra. Rows are lifted to states; states with equal keys merge, in any
 * order and any number of times; merged states are finished into results. A batch of states holds the keys, then the
 * columns of each distinct fold.
 */
public final class Aggregation {
    private final List<Operand> keys;
    private final List<Algebra> algebras;
    private final List<Fold> folds = new ArrayList<>();
    private final Map<Fold, Integer> lastPlaces = new HashMap<>();
    private final List<List<Integer>> columnsOfFold = new ArrayList<>();
    private final List<List<Integer>> columnsOfAlgebra = new ArrayList<>();
    private final List<DataType> stateTypes = new ArrayList<>();

    /** What to aggregate, as a value that can travel to tasks. {@code keys} are input columns. */
    public record Spec(List<Expr.ColumnRef> keys, List<AggregateCall> calls) implements Serializable {
        public Spec {
            keys = List.copyOf(keys);
            calls = List.copyOf(calls);
        }

        @Override
        public String toString() {
            String aggregates = calls.isEmpty()
                    ? "distinct"
                    : calls.stream().map(String::valueOf).collect(Collectors.joining(", "));
            return keys.isEmpty()
                    ? aggregates
                    : aggregates + " by " + keys.stream().map(String::valueOf).collect(Collectors.joining(", "));
        }
    }

    private Aggregation(List<Operand> keys, List<Algebra> algebras) {
        this.keys = keys;
        this.algebras = algebras;
        keys.forEach(key -> stateTypes.add(key.type()));
    }

    static Aggregation of(List<Operand> keys, List<AggregateCall> calls) {
        Aggregation aggregation =
                new Aggregation(keys, calls.stream().map(Aggregates::algebra).toList());
        for (Algebra algebra : aggregation.algebras) {
            aggregation.columnsOfAlgebra.add(aggregation.place(algebra.folds(), 0));
        }
        return aggregation;
    }

    /**
     * Merges and finishes the states of several aggregations with the same keys, laid out as {@link SideBySide} does.
     * Their results follow each other likewise. It cannot lift rows.
     */
    static Aggregation sideBySide(List<Aggregation> parts) {
        Aggregation all = new Aggregation(
                parts.get(0).keys,
                parts.stream().flatMap(part -> part.algebras.stream()).toList());
        for (Aggregation part : parts) {
            int firstFold = all.folds.size();
            part.algebras.forEach(algebra -> all.columnsOfAlgebra.add(all.place(algebra.folds(), firstFold)));
        }
        return all;
    }

    /** The state columns of these folds. Each is added unless an equal one is among those from {@code firstShared} on. */
    private List<Integer> place(List<Fold> wanted, int firstShared) {
        List<Integer> columns = new ArrayList<>();
        for (Fold fold : wanted) {
            int index = lastPlaces.getOrDefault(fold, -1);
            if (index < firstShared) {
                index = folds.size();
                folds.add(fold);
                lastPlaces.put(fold, index);
                int firstColumn = stateTypes.size();
                stateTypes.addAll(fold.stateTypes());
                columnsOfFold.add(SideBySide.range(firstColumn, stateTypes.size()));
            }
            columns.addAll(columnsOfFold.get(index));
        }
        return columns;
    }

    List<DataType> stateTypes() {
        return List.copyOf(stateTypes);
    }

    List<DataType> keyTypes() {
        return stateTypes().subList(0, keys.size());
    }

    /** Where the keys are in a batch of states. */
    List<Integer> stateKeys() {
        return SideBySide.range(0, keys.size());
    }

    List<Fold> folds() {
        return folds;
    }

    List<List<Integer>> columnsOfFold() {
        return columnsOfFold;
    }

    /** Makes each row a state of its own. */
    UnaryOperator<Batch> compileLift() {
        UnaryOperator<Batch> keyReader = Operand.compile(keys);
        List<UnaryOperator<Batch>> readers =
                folds.stream().map(fold -> Operand.compile(fold.operands())).toList();
        return rows -> {
            List<Column> states = new ArrayList<>(keyReader.apply(rows).columns());
            for (int fold = 0; fold < folds.size(); fold++) {
                states.addAll(folds.get(fold).lift(readers.get(fold).apply(rows)));
            }
            return new Batch(rows.size(), states);
        };
    }

    Batch finish(Batch states) {
        List<Column> results = new ArrayList<>(states.columns().subList(0, keys.size()));
        for (int call = 0; call < algebras.size(); call++) {
            results.add(algebras.get(call)
                    .finisher()
                    .apply(states.select(columnsOfAlgebra.get(call)).columns()));
        }
        return new Batch(states.size(), results);
    }
}
