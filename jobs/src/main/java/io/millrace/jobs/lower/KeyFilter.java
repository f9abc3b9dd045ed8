package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinSpec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a join's stored side, as a test for the other side's rows: a list if they are few, or else their range and
 * a Bloom filter. Each form is made when it is first used.
 */
final class KeyFilter {
    private static final int MAX_LISTED_KEYS = 512;
    /** The driver looks through this many keys in a few milliseconds. */
    private static final int MAX_BOUNDED_ROWS = 100_000;

    private final Tools tools;
    private final Flow stored;
    private final StageResult rows;
    private final JoinSpec.Input input;
    private final double passingShare;
    private @Nullable Bounds bounds;
    private RuntimeFilter.@Nullable Bloom bloom;

    /** Every key if {@code isList}; otherwise the least and the greatest, or nothing. */
    private record Bounds(List<Expr> values, boolean isList) {}

    KeyFilter(Tools tools, Flow stored, JoinSpec.Input input, double passingShare) {
        this.tools = tools;
        this.stored = stored;
        this.rows = stored.result().orElseThrow();
        this.input = input;
        this.passingShare = passingShare;
    }

    double passingShare() {
        return passingShare;
    }

    /** A condition on the key's first column. */
    Optional<Expr> bounds(Expr column) throws IOException {
        List<Expr> values = bounds().values();
        if (values.isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                bounds().isList()
                        ? Expressions.call(
                                "in",
                                Stream.concat(Stream.of(column), values.stream())
                                        .toList())
                        : Exprs.and(List.of(
                                Expressions.call(">=", List.of(column, values.get(0))),
                                Expressions.call("<=", List.of(column, values.get(1))))));
    }

    Flow prune(Flow flow, Schema schema, List<Integer> columns) throws IOException {
        Estimate after = flow.estimate().withRows(flow.estimate().rows() * passingShare);
        Flow bounded = bounds(Exprs.column(schema, columns.get(0)))
                .map(condition -> flow.then(new Step.Prune(condition), after))
                .orElse(flow);
        if (bounds().isList() && columns.size() == 1) {
            return bounded;
        }
        RuntimeFilter.Bloom built = bloom();
        return bounded.then(
                        Step.BroadcastJoin.pruning(new JoinSpec.Input(schema.types(), columns), built.files()), after)
                .holding(built.heapBytes());
    }

    private synchronized RuntimeFilter.Bloom bloom() throws IOException {
        if (bloom == null) {
            RuntimeFilter filters = new RuntimeFilter(tools);
            bloom = filters.build(stored, input, filters.budget(stored));
            tools.runner().decided(RuntimeFilter.decision("on", bloom, rows.rows() + " stored", passingShare));
        }
        return bloom;
    }

    private synchronized Bounds bounds() throws IOException {
        if (bounds == null) {
            DataType type = input.keyTypes().get(0);
            boolean isLong = type.isIntegral() || type.equals(DataType.DATE);
            bounds = rows.isEstimate() || rows.rows() > MAX_BOUNDED_ROWS || !(isLong || type.equals(DataType.STRING))
                    ? new Bounds(List.of(), false)
                    : readBounds(type);
        }
        return bounds;
    }

    private Bounds readBounds(DataType type) throws IOException {
        KeyTable table = new KeyTable(List.of(type), 0);
        new BlockRows(tools.sampler().conf(), rows, input.keys().subList(0, 1)).readAll(table::add);
        Column all = table.keys(Columns.range(0, table.size())).column(0);
        int[] present = Columns.presentRows(all);
        Column keys = all.gather(present, 0, present.length);
        if (keys.size() <= MAX_LISTED_KEYS) {
            List<Expr> values = literals(type, keys);
            // Bytes that are not UTF-8 do not survive as a literal.
            boolean isFaithful =
                    values.stream().noneMatch(value -> value.toString().indexOf('\uFFFD') >= 0);
            return isFaithful && !values.isEmpty() ? new Bounds(values, true) : new Bounds(List.of(), false);
        }
        if (!(keys instanceof LongColumn longs)) {
            return new Bounds(List.of(), false);
        }
        LongSummaryStatistics range =
                Arrays.stream(longs.values(), 0, longs.size()).summaryStatistics();
        return new Bounds(literals(type, new LongColumn(2, new long[] {range.getMin(), range.getMax()}, null)), false);
    }

    private static List<Expr> literals(DataType type, Column values) {
        return IntStream.range(0, values.size())
                .<Expr>mapToObj(row -> new Expr.Literal(Values.get(type, values, row), type))
                .toList();
    }
}
