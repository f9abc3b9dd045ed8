package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.Scan;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.KeySample;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;

/** Samples the keys at the end of a flow that only reads, filters and projects a table. */
final class KeySampler {
    private static final int DEFAULT_ROWS = 100_000;

    private final int sampleRows;

    KeySampler(Configuration conf) {
        this.sampleRows = (int) Settings.SAMPLE_ROWS.get(conf).orElse(DEFAULT_ROWS);
    }

    static boolean canSample(Flow flow) {
        return flow.shuffle() == null
                && flow.onlyInput().source() instanceof Source.OfTable
                && flow.onlyInput().steps().stream().allMatch(Step.Stateless.class::isInstance);
    }

    /** Reads only the columns that the keys and the filters depend on. */
    KeySample sample(Flow flow, List<Integer> keys) throws IOException {
        PlanNode.Read read = ((Source.OfTable) flow.onlyInput().source()).read();
        Set<Integer> needed = new TreeSet<>(keys);
        Deque<UnaryOperator<Batch>> operators = new ArrayDeque<>();
        List<Step> steps = flow.onlyInput().steps();
        for (int step = steps.size() - 1; step >= 0; step--) {
            operators.addFirst(trim(steps.get(step), needed).compile());
        }

        List<Integer> positions = List.copyOf(needed);
        Scan scan =
                read.table().scan(positions.stream().map(read.columns()::get).toList(), read.skipFilter());
        List<Batch> sampledKeys = new ArrayList<>();
        long sampledRows = 0;
        for (Batch sampled : scan.sample(sampleRows)) {
            sampledRows += sampled.size();
            Batch batch = padded(sampled, positions, read.schema());
            for (UnaryOperator<Batch> operator : operators) {
                batch = batch.size() == 0 ? batch : operator.apply(batch);
            }
            if (batch.size() > 0) {
                sampledKeys.add(batch.select(keys));
            }
        }
        return new KeySample(
                sampledKeys, scan.rows() <= sampleRows ? 1 : (double) scan.rows() / Math.max(sampledRows, 1));
    }

    /** Drops the work that no needed column depends on, and turns {@code needed} into the step's input columns. */
    private static Step.Stateless trim(Step step, Set<Integer> needed) {
        if (step instanceof Step.Filter filter) {
            addColumns(filter.condition(), needed);
            return filter;
        }
        List<Expr> expressions = new ArrayList<>(((Step.Project) step).expressions());
        for (int column = 0; column < expressions.size(); column++) {
            if (!needed.contains(column)) {
                expressions.set(column, new Expr.Literal(null, DataType.NULL));
            }
        }
        needed.clear();
        expressions.forEach(expression -> addColumns(expression, needed));
        return new Step.Project(expressions);
    }

    private static void addColumns(Expr expression, Set<Integer> columns) {
        if (expression instanceof Expr.ColumnRef column) {
            columns.add(column.index());
        } else if (expression instanceof Expr.Call call) {
            call.arguments().forEach(argument -> addColumns(argument, columns));
        }
    }

    /** Puts the columns that were read back in their places. Nothing looks at the others. */
    private static Batch padded(Batch sampled, List<Integer> positions, Schema schema) {
        List<Column> columns =
                new ArrayList<>(Collections.nCopies(schema.size(), Columns.allNull(DataType.NULL, sampled.size())));
        for (int column = 0; column < positions.size(); column++) {
            columns.set(positions.get(column), sampled.column(column));
        }
        return new Batch(sampled.size(), columns);
    }
}
