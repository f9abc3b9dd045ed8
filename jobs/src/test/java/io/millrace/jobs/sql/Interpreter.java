package io.millrace.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a plan in the plainest way, skipping every row that a reader would be allowed to skip. */
final class Interpreter {
    private Interpreter() {}

    static Batch run(PlanNode node, Function<Table, Batch> tables) {
        if (node instanceof PlanNode.Read read) {
            Batch all = tables.apply(read.table());
            return (read.skipFilter() == null ? all : new RowFilter(read.skipFilter()).apply(all))
                    .select(read.columns());
        }
        if (node instanceof PlanNode.Filter filter) {
            return new RowFilter(filter.condition()).apply(run(filter.input(), tables));
        }
        if (node instanceof PlanNode.Project project) {
            return new Projection(project.expressions()).apply(run(project.input(), tables));
        }
        return node instanceof PlanNode.Join join ? join(join, tables) : countRows((PlanNode.Aggregate) node, tables);
    }

    static List<List<Object>> rows(PlanNode node, Function<Table, Batch> tables) {
        return Values.rows(node.schema().types(), run(node, tables));
    }

    private static Batch join(PlanNode.Join join, Function<Table, Batch> tables) {
        List<List<Object>> rightRows = rows(join.right(), tables);
        List<Object> padding = Collections.nCopies(join.right().schema().size(), null);
        List<List<Object>> joined = new ArrayList<>();
        for (List<Object> left : rows(join.left(), tables)) {
            List<Object> key = pick(left, join.leftKeys());
            List<List<Object>> matches = rightRows.stream()
                    .filter(right -> !key.contains(null) && key.equals(pick(right, join.rightKeys())))
                    .toList();
            for (List<Object> right : matches.isEmpty() && join.type() == JoinType.LEFT ? List.of(padding) : matches) {
                joined.add(pick(Stream.concat(left.stream(), right.stream()).toList(), join.output()));
            }
        }
        return batch(join.schema(), joined);
    }

    private static Batch countRows(PlanNode.Aggregate aggregate, Function<Table, Batch> tables) {
        assertThat(aggregate.calls()).hasToString("[count(*)]");
        List<List<Object>> groups = new ArrayList<>();
        rows(aggregate.input(), tables).stream()
                .collect(Collectors.groupingBy(row -> pick(row, aggregate.keys()), Collectors.counting()))
                .forEach((key, count) ->
                        groups.add(Stream.concat(key.stream(), Stream.of(count)).toList()));
        return batch(aggregate.schema(), groups);
    }

    private static List<Object> pick(List<Object> row, List<Integer> columns) {
        return columns.stream().map(row::get).toList();
    }

    private static Batch batch(Schema schema, List<List<Object>> rows) {
        return new Batch(
                rows.size(),
                IntStream.range(0, schema.size())
                        .mapToObj(column -> Values.column(
                                schema.field(column).type(),
                                rows.stream().map(row -> row.get(column)).toList()))
                        .toList());
    }
}
