package io.millrace.jobs.lower;

import io.millrace.jobs.JoinStrategy;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The user's say in a plan's shape. What is absent is chosen from the data. */
public record Overrides(
        JoinStrategy strategy, OptionalInt reducers, OptionalLong splitBytes, boolean hasQueue, boolean hasUserCode) {
    /** For a run that names no YARN queue, and calls no function of the user's. */
    public Overrides(JoinStrategy strategy, OptionalInt reducers, OptionalLong splitBytes) {
        this(strategy, reducers, splitBytes, false, false);
    }
}
