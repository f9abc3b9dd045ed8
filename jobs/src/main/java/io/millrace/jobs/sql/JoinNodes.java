package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lowers a join, whose keys become columns of its inputs. */
final class JoinNodes {
    private JoinNodes() {}

    static Lowered lower(Rel.Join join, List<ColumnRef> columns) {
        Set<ColumnRef> leftColumns = new HashSet<>(join.left().columns());
        List<KeyPair> keys = new ArrayList<>();
        List<Expr> extras = new ArrayList<>();
        for (Expr condition : join.conditions()) {
            KeyPair.of(condition, leftColumns)
                    .ifPresentOrElse(pair -> keys.add(pair.exact()), () -> extras.add(condition));
        }
        Set<ColumnRef> read = Terms.columns(Rels.<Expr>concat(columns, extras));
        Input left =
                Input.of(join.left(), read, keys.stream().map(KeyPair::left).toList());
        Input right =
                Input.of(join.right(), read, keys.stream().map(KeyPair::right).toList());
        Schema both = new Schema(
                Rels.concat(left.plan.schema().fields(), right.plan.schema().fields()));
        Map<ColumnRef, ColumnRef> places = new HashMap<>();
        left.places.forEach((column, place) -> places.put(column, Exprs.column(both, place)));
        int leftWidth = left.plan.schema().size();
        right.places.forEach((column, place) -> places.put(column, Exprs.column(both, leftWidth + place)));
        List<Integer> output = columns.stream()
                .map(column -> requireNonNull(places.get(column)).index())
                .toList();
        return new Lowered(
                new PlanNode.Join(
                        left.plan,
                        right.plan,
                        join.type(),
                        left.keys,
                        right.keys,
                        extras.isEmpty() ? null : Conditions.all(Terms.replace(extras, places)),
                        output,
                        both.select(output)),
                columns);
    }

    /** An input with its keys computed, and the places of the other columns that are read. */
    private record Input(PlanNode plan, List<Integer> keys, Map<ColumnRef, Integer> places) {
        static Input of(Rel node, Set<ColumnRef> read, List<Expr> keys) {
            List<ColumnRef> passed =
                    node.columns().stream().filter(read::contains).toList();
            Lowered input = RelLowering.lower(node, Terms.columns(Rels.<Expr>concat(passed, keys)));
            List<Expr> keyValues = input.lower(keys);
            // Plain columns keep their order, so that a side with plain keys needs no projection.
            List<Expr> all = Stream.concat(input.lower(passed).stream(), keyValues.stream())
                    .distinct()
                    .sorted(Comparator.comparingInt(
                            value -> value instanceof ColumnRef column ? column.index() : Integer.MAX_VALUE))
                    .toList();
            Map<ColumnRef, Integer> places = new HashMap<>();
            passed.forEach(column -> places.put(column, all.indexOf(input.column(column))));
            return new Input(
                    Plans.project(input.plan(), all),
                    keyValues.stream().map(all::indexOf).toList(),
                    places);
        }
    }
}
