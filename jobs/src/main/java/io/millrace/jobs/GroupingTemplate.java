package io.millrace.jobs;

import io.millrace.combiners.AggregateFunction;
import io.millrace.jobs.sql.Clauses;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A template that can group its rows and aggregate each group.
 *
 * @param <T> the template itself, so that calls chain
 */
public abstract class GroupingTemplate<T extends GroupingTemplate<T>> extends Template<T> {
    private final List<String> by = new ArrayList<>();
    private final List<String> aggregates = new ArrayList<>();
    private final List<AggregateFunction> functions = new ArrayList<>();
    private @Nullable String having;

    GroupingTemplate(Configuration conf, String command) {
        super(conf, command);
    }

    /** Adds grouping expressions, separated by commas. */
    public T by(String expressions) {
        by.add(expressions);
        return self();
    }

    /** Adds aggregates, separated by commas: {@code sum(price) as revenue}. */
    public T aggregate(String expressions) {
        aggregates.add(expressions);
        return self();
    }

    /** Lets the aggregates call a function of your own by its name. */
    public T function(AggregateFunction function) {
        functions.add(function);
        return self();
    }

    /** Keeps the groups for which this condition is true. */
    public T having(String condition) {
        having = condition;
        return self();
    }

    @Override
    final boolean hasUserCode() {
        return !functions.isEmpty();
    }

    final Clauses clauses() {
        return new Clauses(where(), by, aggregates, having, select(), functions);
    }
}
