package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A GROUP BY, taken apart by its aggregates' algebra. Rows are lifted to states; states with equal keys merge, in any
 * order and any number of times; merged states are finished into results. A batch of states holds the keys, then one
 * column for each distinct fold.
 */
public final class Aggregation {
    private final List<Integer> inputKeys;
    private final List<Fold> folds = new ArrayList<>();
    private final List<Algebra> algebras;
    private final List<List<Integer>> stateColumnsOfCall = new ArrayList<>();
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

    public Aggregation(Spec spec) {
        inputKeys = spec.keys().stream().map(Expr.ColumnRef::index).toList();
        algebras = spec.calls().stream().map(Aggregates::algebra).toList();
        spec.keys().forEach(key -> stateTypes.add(key.type()));
        for (Algebra algebra : algebras) {
            stateColumnsOfCall.add(
                    algebra.folds().stream().map(this::stateColumn).toList());
        }
    }

    private int stateColumn(Fold fold) {
        int index = 0;
        while (index < folds.size() && !folds.get(index).sameAs(fold)) {
            index++;
        }
        if (index == folds.size()) {
            folds.add(fold);
            stateTypes.add(fold.stateType());
        }
        return inputKeys.size() + index;
    }

    public List<DataType> stateTypes() {
        return List.copyOf(stateTypes);
    }

    public List<DataType> keyTypes() {
        return stateTypes().subList(0, inputKeys.size());
    }

    /** Where the keys are in a batch of states. */
    public List<Integer> stateKeys() {
        return IntStream.range(0, inputKeys.size()).boxed().toList();
    }

    /** Why rows may be combined before the shuffle, for {@code --explain}. */
    public String describeAlgebra() {
        return folds.isEmpty()
                ? "duplicates of a key can be dropped anywhere"
                : folds.stream()
                        .map(fold -> fold.operation().toString())
                        .distinct()
                        .collect(Collectors.joining(
                                ", ", "every aggregate is made of associative, commutative folds (", ")"));
    }

    /** The one row that an aggregate without keys gives for no input. */
    public Batch resultOfNoRows() {
        return finish(new Batch(1, folds.stream().map(Fold::identity).toList()));
    }

    List<Fold> folds() {
        return folds;
    }

    Batch lift(Batch rows) {
        List<Column> states = new ArrayList<>(rows.select(inputKeys).columns());
        for (Fold fold : folds) {
            states.add(fold.lift(rows));
        }
        return new Batch(rows.size(), states);
    }

    Batch finish(Batch states) {
        List<Column> results = new ArrayList<>(states.columns().subList(0, inputKeys.size()));
        for (int call = 0; call < algebras.size(); call++) {
            results.add(algebras.get(call)
                    .finisher()
                    .apply(states.select(stateColumnsOfCall.get(call)).columns()));
        }
        return new Batch(states.size(), results);
    }
}
