package io.millrace.skewjoin;

import java.util.Locale;

/** An input of a join. */
public enum Side {
    LEFT,
    RIGHT;

    /** The opposite side. */
    public Side other() {
        return this == LEFT ? RIGHT : LEFT;
    }

    /** Whichever of the two values belongs to this side. */
    public <T> T of(T left, T right) {
        return this == LEFT ? left : right;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
