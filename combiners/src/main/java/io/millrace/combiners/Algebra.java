package io.millrace.combiners;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.List;
import java.util.function.Function;

/**
 * What an aggregate declares about itself: the folds whose states make up its own, and the last step from the columns of
 * those states to its result.
 */
record Algebra(DataType resultType, List<Fold> folds, Function<List<Column>, Column> finisher) {
    static Algebra ofFold(Fold fold) {
        return new Algebra(fold.stateTypes().get(0), List.of(fold), states -> states.get(0));
    }

    static Algebra ofCount(Fold fold) {
        return new Algebra(DataType.BIGINT, List.of(fold), states -> CountFold.orZero(states.get(0)));
    }
}
