package io.millrace.combiners;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of your own. Each row starts as a state, states merge, and a group's last state is finished into its
 * result. As in SQL, a row with a null argument is left out, and a group without any other row gives null.
 *
 * <p>States merge in any order and grouping, on any machine, so {@link #merge} must be associative and commutative. The
 * function is serialized to reach the tasks, and must keep nothing between calls.
 */
public interface AggregateFunction extends Serializable {
    /** What expressions call it, in any case. */
    String name();

    /** A flat type. Throw an {@link IllegalArgumentException} to refuse these arguments. */
    DataType resultType(List<DataType> argumentTypes);

    /** The flat types of a state's values. By default a state is one value of the result's type. */
    default List<DataType> stateTypes(List<DataType> argumentTypes) {
        return List.of(resultType(argumentTypes));
    }

    /** The state of one row. By default its arguments. */
    default Tuple start(Tuple arguments) {
        return arguments;
    }

    /** The state of the rows of both. */
    Tuple merge(Tuple left, Tuple right);

    /** The result. By default the state's first value. */
    default @Nullable Object finish(Tuple state) {
        return state.get(0);
    }
}
