package io.millrace.jobs.sql;

import io.millrace.combiners.AggregateFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL fragments that shape a template's rows, as the user typed them. They apply in this order.
 *
 * @param by each a comma-separated list of grouping expressions, with optional aliases
 * @param aggregates each a comma-separated list of expressions over aggregates, with optional aliases
 * @param select a comma-separated list over the result's columns, which after an aggregate are its keys and aggregates
 * @param functions the user's own aggregates, which the fragments may call by name
 */
public record Clauses(
        @Nullable String where,
        List<String> by,
        List<String> aggregates,
        @Nullable String having,
        @Nullable String select,
        List<AggregateFunction> functions) {
    public Clauses {
        by = List.copyOf(by);
        aggregates = List.copyOf(aggregates);
        functions = List.copyOf(functions);
    }

    /** Clauses that call only built-in functions. */
    public Clauses(
            @Nullable String where,
            List<String> by,
            List<String> aggregates,
            @Nullable String having,
            @Nullable String select) {
        this(where, by, aggregates, having, select, List.of());
    }
}
