package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.AggregateCall;
import io.millrace.combiners.window.WindowCall;
import io.millrace.combiners.window.WindowFrame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Translates one UNION, INTERSECT or EXCEPT. All but UNION ALL group the rows of all sides in one shuffle. */
final class SetOperations {
    private final Symbols symbols;
    private final List<ColumnRef> columns;

    /** {@code columns} are those of the result. */
    SetOperations(Symbols symbols, List<ColumnRef> columns) {
        this.symbols = symbols;
        this.columns = columns;
    }

    Rel translate(SetOp operation, List<Translator.Fields> inputs) {
        List<Rel> sides = inputs.stream().map(this::widened).toList();
        if (operation.kind == SqlKind.UNION && operation.all) {
            return new Rel.Union(sides, columns);
        }
        columns.forEach(column -> Keys.requireFlat(column, operation.kind.name(), SqlParserPos.ZERO));
        if (operation.kind == SqlKind.UNION) {
            return new Rel.Aggregate(new Rel.Union(sides, columns), columns, Map.of());
        }
        Rel result = sides.get(0);
        for (Rel next : sides.subList(1, sides.size())) {
            result = compare(result, next, operation);
        }
        return new Rel.Project(result, Rels.pairing(columns, result.columns()));
    }

    private Rel widened(Translator.Fields input) {
        List<Expr> values = IntStream.range(0, columns.size())
                .mapToObj(column -> Expressions.cast(
                        input.columns().get(column), columns.get(column).type()))
                .toList();
        return new Rel.Project(input.rows(), Rels.pairing(symbols.freshFor(columns), values));
    }

    /** Rows that the left has, and that the right has too or has not. With ALL, equal rows are numbered to tell them apart. */
    private Rel compare(Rel left, Rel right, SetOp operation) {
        List<Rel> sides = new ArrayList<>();
        for (Rel side : List.of(left, right)) {
            sides.add(Rels.extend(
                    operation.all ? numbered(side) : side,
                    Map.of(symbols.fresh("side", DataType.INT), Terms.integer(sides.size()))));
        }
        List<ColumnRef> all = symbols.freshFor(sides.get(0).columns());
        ColumnRef least = symbols.fresh("first side", DataType.INT);
        ColumnRef greatest = symbols.fresh("last side", DataType.INT);
        Map<ColumnRef, AggregateCall> calls = new LinkedHashMap<>();
        calls.put(least, new AggregateCall("min", List.of(Util.last(all))));
        calls.put(greatest, new AggregateCall("max", List.of(Util.last(all))));
        Rel groups = new Rel.Aggregate(new Rel.Union(sides, all), Util.skipLast(all), calls);
        Expr kept = operation.kind == SqlKind.INTERSECT
                ? Terms.call("<", least, greatest)
                : Terms.call("=", greatest, Terms.integer(0));
        return new Rel.Project(Rels.filter(groups, List.of(kept)), Rels.passing(all.subList(0, columns.size())));
    }

    private Rel numbered(Rel side) {
        WindowCall number = new WindowCall(
                new AggregateCall("row_number", List.of()), WindowFrame.WHOLE_PARTITION, false, DataType.INT);
        return new Rel.Window(side, side.columns(), List.of(), Map.of(symbols.fresh("copy", DataType.INT), number));
    }
}
