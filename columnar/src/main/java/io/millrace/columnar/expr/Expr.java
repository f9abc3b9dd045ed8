package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A typed, deterministic scalar expression over the columns of a batch. Its {@code toString} reads as SQL. */
public sealed interface Expr extends Serializable {

    /** The type of its values. */
    DataType type();

    /** A column of the input. The name only serves messages. */
    record ColumnRef(int index, String name, DataType type) implements Expr {
        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * A constant, boxed as {@link Values} boxes it.
     *
     * @param computed whether it was folded from an expression. That only bears on the type of a call built from it,
     *     so equality ignores it
     */
    record Literal(@Nullable Object value, DataType type, boolean computed) implements Expr {
        /** A constant that the user wrote out. */
        public Literal(@Nullable Object value, DataType type) {
            this(value, type, false);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal literal
                    && Objects.deepEquals(value, literal.value)
                    && type.equals(literal.type);
        }

        @Override
        public int hashCode() {
            return Arrays.deepHashCode(new Object[] {value, type.kind()});
        }

        @Override
        public String toString() {
            return SqlText.of(this);
        }
    }

    /**
     * An operator or function whose arguments already have the types that it needs.
     *
     * @param function in lower case: {@code = <> < <= > >= <=> and or not is_null is_not_null in case cast try_cast
     *     like + - * / % negate}, or Spark's name for a function. {@code in} takes the value, then the candidates;
     *     {@code case} takes pairs of condition and result, then the default
     */
    record Call(String function, List<Expr> arguments, DataType type) implements Expr {
        public Call {
            arguments = List.copyOf(arguments);
        }

        @Override
        public String toString() {
            return SqlText.of(this);
        }
    }
}
