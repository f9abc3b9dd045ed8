package io.millrace.jobs.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL fragments that shape a template's rows, as the user typed them. They apply in this order.
 *
 * @param by each a comma-separated list of grouping expressions, with optional aliases
 * @param aggregates each a comma-separated list of expressions over aggregates, with optional aliases
 * @param select a comma-separated list over the result's columns, which after an aggregate are its keys and aggregates
 */
public record Clauses(
        @Nullable String where,
        List<String> by,
        List<String> aggregates,
        @Nullable String having,
        @Nullable String select) {
    public Clauses {
        by = List.copyOf(by);
        aggregates = List.copyOf(aggregates);
    }
}
