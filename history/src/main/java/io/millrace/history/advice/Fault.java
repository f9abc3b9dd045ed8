package io.millrace.history.advice;

/** What a finding is about. */
enum Fault {
    SPILLS("Repeated spills"),
    MERGE_PASSES("Repeated merge passes"),
    MISSING_COMBINER("Missing combiner"),
    USELESS_COMBINER("Useless combiner"),
    SKEW("Data skew"),
    SLOW_NODE("Slow node"),
    SHORT_TASKS("Too many short tasks"),
    LONG_TASKS("Too few long tasks"),
    SMALL_FILES("Small files"),
    UNSPLITTABLE_INPUT("Unsplittable input"),
    UNCOMPRESSED_SHUFFLE("Uncompressed heavy shuffle"),
    GC_PRESSURE("GC pressure"),
    OVERSIZED_CONTAINERS("Oversized containers"),
    WASTED_SPECULATION("Wasted speculation"),
    QUEUE("Time lost in the queue");

    private final String title;

    Fault(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
