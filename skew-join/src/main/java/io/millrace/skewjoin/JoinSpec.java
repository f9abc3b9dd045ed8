package io.millrace.skewjoin;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * An equi-join. The two sides' keys have the same types.
 *
 * @param output the result's columns, as indexes into the left input's columns followed by the right's
 */
public record JoinSpec(JoinType type, Input left, Input right, List<Integer> output) implements Serializable {
    public JoinSpec {
        output = List.copyOf(output);
    }

    /** The columns of one side, and which of them are its key. */
    public record Input(List<DataType> types, List<Integer> keys) implements Serializable {
        public Input {
            types = List.copyOf(types);
            keys = List.copyOf(keys);
        }

        public List<DataType> keyTypes() {
            return keys.stream().map(types::get).toList();
        }
    }

    public Input input(Side side) {
        return side.of(left, right);
    }

    JoinSpec withType(JoinType newType) {
        return new JoinSpec(newType, left, right, output);
    }
}
