package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.Function;

/**
 * What an aggregate declares about itself: the folds whose states make up its own, and the last step from those states
 * to its result.
 */
record Algebra(DataType resultType, List<Fold> folds, Function<List<Column>, Column> finisher) {
    static Algebra ofFold(Fold fold) {
        return new Algebra(fold.stateType(), List.of(fold), states -> states.get(0));
    }
}
