package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.sql.JoinSide;
import io.millrace.jobs.sql.QueryPlanner;
import io.millrace.skewjoin.JoinType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Joins two tables on equal keys, and may aggregate the joined rows in the same plan. */
public final class JoinTemplate extends GroupingTemplate<JoinTemplate> {
    private final String left;
    private final String right;
    private final Map<String, String> leftOptions = new HashMap<>();
    private final Map<String, String> rightOptions = new HashMap<>();
    private @Nullable String on;
    private JoinType type = JoinType.INNER;
    private JoinStrategy strategy = JoinStrategy.AUTO;
    private @Nullable String leftWhere;
    private @Nullable String rightWhere;

    JoinTemplate(Configuration conf, String left, String right) {
        super(conf, "join");
        this.left = left;
        this.right = right;
    }

    /** Column names that both sides have ({@code k1, k2}), or a condition ({@code l.a = r.b}). Required. */
    public JoinTemplate on(String keysOrCondition) {
        on = keysOrCondition;
        return this;
    }

    /** Inner by default. */
    public JoinTemplate type(JoinType newType) {
        type = newType;
        return this;
    }

    /** Automatic by default. */
    public JoinTemplate strategy(JoinStrategy newStrategy) {
        strategy = newStrategy;
        return this;
    }

    /** Filters the left side before the join. */
    public JoinTemplate leftWhere(String condition) {
        leftWhere = condition;
        return this;
    }

    /** Filters the right side before the join. */
    public JoinTemplate rightWhere(String condition) {
        rightWhere = condition;
        return this;
    }

    /** A {@linkplain #readOption read option} for the left side alone. */
    public JoinTemplate leftOption(String key, String value) {
        leftOptions.put(key, value);
        return this;
    }

    /** A {@linkplain #readOption read option} for the right side alone. */
    public JoinTemplate rightOption(String key, String value) {
        rightOptions.put(key, value);
        return this;
    }

    @Override
    JoinTemplate self() {
        return this;
    }

    @Override
    JoinStrategy joinStrategy() {
        return strategy;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        if (on == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "A join needs --on: key columns, or a condition such as 'l.a = r.b'.");
        }
        JoinSide leftSide = new JoinSide(inputs.open(List.of(left), leftOptions), leftWhere);
        JoinSide rightSide = new JoinSide(inputs.open(List.of(right), rightOptions), rightWhere);
        return QueryPlanner.join(leftSide, rightSide, on, type, clauses());
    }
}
