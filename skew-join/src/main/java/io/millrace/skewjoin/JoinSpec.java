package io.millrace.skewjoin;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An equi-join. The two sides' keys have the same types. Columns are numbered through the left input's, then the right's.
 *
 * @param condition what two rows must meet to match, besides having equal keys
 * @param output the result's columns
 */
public record JoinSpec(
        JoinType type, Input left, Input right, @Nullable Expr condition, List<Integer> output)
        implements Serializable {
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

    /** Whether all that matters of the right side is which keys it has. */
    public boolean needsOnlyRightKeys() {
        return !type.returnsPairs() && condition == null;
    }

    int width() {
        return left.types().size() + right.types().size();
    }

    DataType typeOf(int column) {
        int leftWidth = left.types().size();
        return column < leftWidth ? left.types().get(column) : right.types().get(column - leftWidth);
    }

    /** For {@code --explain}. */
    public String describe() {
        return type.name().toLowerCase(Locale.ROOT) + " join" + (condition == null ? "" : " where " + condition);
    }
}
