package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import io.millrace.jobs.SqlDescription;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans a template or a query. Faults in the clauses are thrown as {@link MillraceException}s that show their place.
 *
 * <p>Any thread may call. Calls take turns in Calcite, because its classes initialise each other in cycles, and two threads
 * that entered such a cycle at different points would deadlock. Tables are opened outside those turns.
 */
public final class QueryPlanner {
    static final Object CALCITE = new Object();

    private static boolean templatesWarm;
    private static boolean queriesWarm;

    /** A whole query's plan, and what it says of the result. */
    public record Planned(PlanNode plan, SqlDescription description) {}

    private QueryPlanner() {}

    /** Filters, groups and projects one table. Without keys or aggregates, it does not group. */
    public static PlanNode aggregate(Table input, Clauses clauses) {
        return plan(fragments -> Templates.aggregate(input, clauses, fragments));
    }

    /**
     * Joins two tables and applies the clauses to the joined rows.
     *
     * @param on the names of columns that both sides have, or a condition over {@code l} and {@code r}
     */
    public static PlanNode join(JoinSide left, JoinSide right, String on, JoinType type, Clauses clauses) {
        return plan(fragments -> Templates.join(left, right, on, type, clauses, fragments));
    }

    /** Filters and projects one table. With nothing to do, it loads none of Calcite. */
    public static PlanNode rows(Table input, @Nullable String where, @Nullable String select) {
        List<String> names = input.schema().names();
        if (where == null && select == null && new HashSet<>(names).size() == names.size()) {
            return Plans.readAll(input);
        }
        return aggregate(input, new Clauses(where, List.of(), List.of(), null, select));
    }

    /**
     * Filters one table, puts its rows in order as {@link PlanNode.Sort} does, and projects them. A key may name the
     * columns of {@code select}, and then those of the table.
     *
     * @param per expressions that make a group, or {@code *} for every column of the result
     * @param orderBy as in {@code a desc nulls first, b + 1}
     * @param perOption what errors call {@code per}
     * @param orderOption what errors call {@code orderBy}
     */
    public static PlanNode ordered(
            Table input,
            @Nullable String where,
            @Nullable String per,
            @Nullable String orderBy,
            OptionalLong limit,
            @Nullable String select,
            String perOption,
            String orderOption) {
        return plan(fragments -> Templates.ordered(
                input,
                where,
                new Templates.Option(perOption, per),
                new Templates.Option(orderOption, orderBy),
                limit,
                select,
                fragments));
    }

    /** Plans a whole query, whose parameters all have values. */
    public static Planned sql(SqlQuery query, TableNames tables) {
        return planned(query, tables, new Parameters(query, true));
    }

    /** Checks a whole query, whose parameters need no values. */
    public static SqlDescription describe(SqlQuery query, TableNames tables) {
        return planned(query, tables, new Parameters(query, false)).description();
    }

    private static Planned planned(SqlQuery query, TableNames tables, Parameters parameters) {
        warmUp();
        return located(fragments -> new Queries(query, tables, parameters, fragments).plan());
    }

    /** A condition over the whole schema of a table. {@code option} is what errors call the text. */
    public static Expr condition(Table table, String text, String option) {
        return plan(fragments -> Templates.condition(table, new Templates.Option(option, text), fragments));
    }

    /** Loads what templates need, unless that has happened. Call it on another thread while inputs are listed. */
    public static void warmUpTemplates() {
        synchronized (CALCITE) {
            if (!templatesWarm) {
                aggregate(new Sample(), new Clauses(null, List.of("k"), List.of("sum(k)"), null, null));
            }
        }
    }

    /** As {@link #warmUpTemplates}, for whole queries, which need far more of Calcite. */
    public static void warmUp() {
        synchronized (CALCITE) {
            if (!queriesWarm) {
                queriesWarm = true;
                String text = "select k, sum(k) from a join b using (k) where k > 0 group by k";
                sql(new SqlQuery(text, "a sample", Map.of(), List.of(), false, null, null), new Sample());
            }
        }
    }

    private static <T> T plan(Function<Fragments, T> template) {
        synchronized (CALCITE) {
            templatesWarm = true;
            return located(template);
        }
    }

    private static <T> T located(Function<Fragments, T> planning) {
        Fragments fragments = new Fragments();
        try {
            return planning.apply(fragments);
        } catch (Problem problem) {
            throw fragments.explain(problem);
        } catch (UncheckedIOException e) {
            throw MillraceException.from(requireNonNull(e.getCause()));
        } catch (StackOverflowError e) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "An expression is nested too deeply to plan. Write a long chain of ORs as IN (...).",
                    e);
        }
    }

    /** A table for warming up, which answers to any name. */
    private static final class Sample implements Table, TableNames {
        @Override
        public String name() {
            return "sample";
        }

        @Override
        public Schema schema() {
            return Schema.of(new Field("k", DataType.BIGINT));
        }

        @Override
        public Optional<Table> open(String name) {
            return Optional.of(this);
        }

        @Override
        public List<String> names() {
            return List.of();
        }

        @Override
        public Scan scan(List<Integer> columns, @Nullable Expr filter) {
            throw new UnsupportedOperationException("planning reads no rows");
        }
    }
}
