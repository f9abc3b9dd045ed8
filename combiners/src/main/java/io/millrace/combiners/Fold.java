package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.type.DataType;
import java.util.List;

/**
 * An associative, commutative way to merge states, and the state that one row starts as. Rows may therefore be combined
 * in any grouping: never, once or many times. Equal folds are shared between aggregates.
 *
 * <p>A state is one or more columns. Where the first is null there is no state, which merges as the identity.
 */
interface Fold {
    /** What {@code --explain} calls it. */
    String name();

    List<Operand> operands();

    List<DataType> stateTypes();

    /** Each row as a state of its own, given a column for each operand. */
    List<Column> lift(Batch operands);

    Accumulator newAccumulator();
}
