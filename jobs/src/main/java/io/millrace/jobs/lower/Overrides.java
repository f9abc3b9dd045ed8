package io.millrace.jobs.lower;

import io.millrace.jobs.JoinStrategy;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The user's say in a plan's shape. What is absent is chosen from the data. */
public record Overrides(JoinStrategy strategy, OptionalInt reducers, OptionalLong splitBytes, boolean hasQueue) {
    /** For a run that names no YARN queue. */
    public Overrides(JoinStrategy strategy, OptionalInt reducers, OptionalLong splitBytes) {
        this(strategy, reducers, splitBytes, false);
    }
}
