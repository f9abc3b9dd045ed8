package io.millrace.combiners.fold;

/** The associative, commutative ways in which two values become one. */
public enum FoldOperator {
    SUM("sum"),
    PRODUCT("product"),
    MIN("minimum"),
    MAX("maximum"),
    AND("AND"),
    OR("OR"),
    XOR("XOR"),
    /** For a reducer that ignores its values. */
    ANY("presence");

    private final String noun;

    FoldOperator(String noun) {
        this.noun = noun;
    }

    /** As in "the sum of the values". */
    public String noun() {
        return noun;
    }

    /** Wraps around as Java's longs do. */
    public long apply(long a, long b) {
        return switch (this) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case ANY -> a;
        };
    }
}
