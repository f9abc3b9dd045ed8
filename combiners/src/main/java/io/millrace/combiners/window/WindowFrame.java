package io.millrace.combiners.window;

import java.io.Serializable;

/** The rows of a partition that a window function sees from one row. Both bounds are included. */
public record WindowFrame(Bound start, Bound end) implements Serializable {
    public static final WindowFrame WHOLE_PARTITION = new WindowFrame(new Unbounded(), new Unbounded());

    /** One end of a frame. */
    public sealed interface Bound extends Serializable {}

    /** The partition's first row as a start, and its last as an end. */
    public record Unbounded() implements Bound {}

    /** So many rows after the current one, or before it if negative. */
    public record Rows(long offset) implements Bound {}

    /** {@code RANGE CURRENT ROW}: the first or the last row that ties with the current one. */
    public record Peers() implements Bound {}

    /**
     * {@code RANGE n PRECEDING} or {@code FOLLOWING}, for a window with one order key.
     *
     * @param column an input column of exactly the key's type: the current row's key with the offset applied
     */
    public record Value(int column) implements Bound {}
}
