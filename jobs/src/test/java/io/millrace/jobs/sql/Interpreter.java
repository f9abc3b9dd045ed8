package io.millrace.jobs.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        if (node instanceof PlanNode.Sort sort) {
            return sort(sort, tables);
        }
        return node instanceof PlanNode.Join join ? join(join, tables) : countRows((PlanNode.Aggregate) node, tables);
    }

    static List<List<Object>> rows(PlanNode node, Function<Table, Batch> tables) {
        return Values.rows(node.schema().types(), run(node, tables));
    }

    private static Batch join(PlanNode.Join join, Function<Table, Batch> tables) {
        List<List<Object>> rightRows = rows(join.right(), tables);
        List<Object> noLeft = Collections.nCopies(join.left().schema().size(), null);
        List<Object> noRight = Collections.nCopies(join.right().schema().size(), null);
        BitSet matchedRight = new BitSet();
        List<List<Object>> joined = new ArrayList<>();
        for (List<Object> left : rows(join.left(), tables)) {
            int[] matches = IntStream.range(0, rightRows.size())
                    .filter(right -> matches(join, left, rightRows.get(right)))
                    .toArray();
            if (join.type().returnsPairs()) {
                for (int right : matches) {
                    matchedRight.set(right);
                    joined.add(concat(left, rightRows.get(right)));
                }
            }
            if (matches.length == 0 ? join.type().preserves(Side.LEFT) : join.type() == JoinType.SEMI) {
                joined.add(join.type().returnsPairs() ? concat(left, noRight) : left);
            }
        }
        for (int right = 0; right < rightRows.size(); right++) {
            if (join.type().preserves(Side.RIGHT) && !matchedRight.get(right)) {
                joined.add(concat(noLeft, rightRows.get(right)));
            }
        }
        return batch(
                join.schema(),
                joined.stream().map(row -> pick(row, join.output())).toList());
    }

    private static boolean matches(PlanNode.Join join, List<Object> left, List<Object> right) {
        List<Object> key = pick(left, join.leftKeys());
        if (key.contains(null) || !key.equals(pick(right, join.rightKeys()))) {
            return false;
        }
        Schema both = new Schema(
                concat(join.left().schema().fields(), join.right().schema().fields()));
        return join.condition() == null
                || new RowFilter(join.condition())
                                .apply(batch(both, List.of(concat(left, right))))
                                .size()
                        == 1;
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Batch sort(PlanNode.Sort sort, Function<Table, Batch> tables) {
        // All rows tie on this, and the keys refine it.
        Comparator<List<Object>> order = Comparator.comparingInt(List::size);
        for (PlanNode.SortKey key : sort.keys()) {
            Comparator<Object> ascending = Interpreter::compare;
            Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
            order = order.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        Map<List<Object>, Long> seen = new HashMap<>();
        List<List<Object>> kept = new ArrayList<>();
        for (List<Object> row :
                rows(sort.input(), tables).stream().sorted(order).toList()) {
            if (seen.merge(pick(row, sort.per()), 1L, Long::sum) <= sort.limit().orElse(Long.MAX_VALUE)) {
                kept.add(row);
            }
        }
        return batch(sort.schema(), kept);
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object first, Object second) {
        return first instanceof String text
                ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) second).getBytes(UTF_8))
                : ((Comparable<Object>) first).compareTo(second);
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
