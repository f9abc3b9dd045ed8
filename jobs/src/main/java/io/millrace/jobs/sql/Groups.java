package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;

/** Translates one aggregate, with its grouping sets. */
final class Groups {
    private final Symbols symbols;
    private final Aggregate aggregate;
    private final Translator.Fields input;
    private final List<Integer> keyPlaces;
    private final List<ImmutableBitSet> sets;
    private final ColumnRef setNumber;
    private final Map<ColumnRef, AggregateCall> calls = new LinkedHashMap<>();
    private final Map<ColumnRef, Expr> indicators = new LinkedHashMap<>();

    /** With several sets: the column that holds each operand in the copies of a row. */
    private final Map<Expr, ColumnRef> operands = new LinkedHashMap<>();

    Groups(Symbols symbols, Aggregate aggregate, Translator.Fields input) {
        this.symbols = symbols;
        this.aggregate = aggregate;
        this.input = input;
        this.keyPlaces = aggregate.getGroupSet().asList();
        this.sets = aggregate.getGroupSets();
        this.setNumber = symbols.fresh("grouping set", DataType.INT);
        input.at(keyPlaces).forEach(key -> Keys.requireFlat(key, "GROUP BY", SqlParserPos.ZERO));
    }

    Translator.Fields translate() {
        List<ColumnRef> results =
                aggregate.getAggCallList().stream().map(this::result).toList();
        List<ColumnRef> keys = input.at(keyPlaces);
        Rel groups;
        if (sets.size() == 1) {
            groups = new Rel.Aggregate(input.rows(), keys.stream().distinct().toList(), calls);
        } else {
            keys = symbols.freshFor(keys);
            List<ColumnRef> tagged = Rels.concat(keys, List.of(setNumber));
            groups = new Rel.Aggregate(copies(Rels.concat(tagged, operands.values())), tagged, calls);
        }
        return new Translator.Fields(Rels.extend(groups, indicators), Rels.concat(keys, results));
    }

    private ColumnRef result(org.apache.calcite.rel.core.AggregateCall written) {
        AggregateOperator operator = (AggregateOperator) written.getAggregation();
        AggregateCall call = operator.lower(input.at(written.getArgList()));
        ColumnRef result = symbols.fresh(call.toString(), Types.fromCalcite(written.getType()));
        if (operator.isGroupingIndicator()) {
            indicators.put(result, indicator(written.getArgList(), result.type()));
        } else {
            calls.put(result, sets.size() == 1 ? call : overCopies(call));
        }
        return result;
    }

    /** A form of the call that ignores a row whose columns are all null. */
    private AggregateCall overCopies(AggregateCall call) {
        return call.arguments().isEmpty() && call.filter() == null
                ? new AggregateCall(call.function(), List.of(operand(Terms.integer(1))))
                : Terms.substitute(call, this::operand);
    }

    private ColumnRef operand(Expr value) {
        return operands.computeIfAbsent(value, symbols::fresh);
    }

    /** Each row once for each set, with nulls for the keys that the set lacks. */
    private Rel copies(List<ColumnRef> columns) {
        List<List<Expr>> copies = new ArrayList<>();
        List<List<Expr>> seeds = new ArrayList<>();
        for (ImmutableBitSet set : sets) {
            List<Expr> keys = new ArrayList<>();
            for (int place : keyPlaces) {
                ColumnRef key = input.columns().get(place);
                keys.add(set.get(place) ? key : Terms.nullOf(key.type()));
            }
            keys.add(Terms.integer(copies.size()));
            copies.add(Rels.concat(keys, operands.keySet()));
            if (set.isEmpty()) {
                // The total has a row even if the input has none.
                seeds.add(Rels.concat(
                        keys,
                        operands.keySet().stream()
                                .map(value -> Terms.nullOf(value.type()))
                                .toList()));
            }
        }
        if (seeds.isEmpty()) {
            return new Rel.Expand(input.rows(), copies, columns);
        }
        return new Rel.Union(
                List.of(
                        new Rel.Expand(input.rows(), copies, symbols.freshFor(columns)),
                        new Rel.Values(seeds, symbols.freshFor(columns))),
                columns);
    }

    /** One bit for each key, set where the row's grouping set lacks it. */
    private Expr indicator(List<Integer> places, DataType type) {
        List<Expr> branches = new ArrayList<>();
        for (int set = 0; set < sets.size(); set++) {
            List<ColumnRef> present = input.at(sets.get(set));
            long bits = 0;
            for (ColumnRef key : input.at(places)) {
                bits = 2 * bits + (present.contains(key) ? 0 : 1);
            }
            if (set < sets.size() - 1) {
                branches.add(Terms.call("=", setNumber, Terms.integer(set)));
            }
            branches.add(new Expr.Literal(bits, type));
        }
        return branches.size() == 1 ? branches.get(0) : Expressions.call("case", branches);
    }
}
