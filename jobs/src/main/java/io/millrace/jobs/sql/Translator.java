package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.type.DataType;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Turns Calcite's operators, once they are free of subqueries, into ours. */
final class Translator {
    /** Rows, and the column that holds each of the fields that Calcite's operator has. The rows may have others too. */
    record Fields(Rel rows, List<ColumnRef> columns) {
        List<ColumnRef> at(Iterable<Integer> places) {
            List<ColumnRef> picked = new ArrayList<>();
            places.forEach(place -> picked.add(columns.get(place)));
            return picked;
        }
    }

    private final Symbols symbols;

    Translator(Symbols symbols) {
        this.symbols = symbols;
    }

    Fields translate(RelNode node) {
        if (node instanceof TableScan scan) {
            return all(scan.getTable().unwrapOrThrow(CatalogTable.class).read(symbols));
        }
        if (node instanceof Values values) {
            return all(new Rel.Values(
                    values.getTuples().stream()
                            .map(row -> Rexes.lower(row, List.of()))
                            .toList(),
                    freshFields(node)));
        }
        if (node instanceof Join join) {
            return join(join);
        }
        if (node instanceof SetOp operation) {
            return all(new SetOperations(symbols, freshFields(node))
                    .translate(
                            operation,
                            node.getInputs().stream().map(this::translate).toList()));
        }
        Fields input = translate(node.getInput(0));
        if (node instanceof Filter filter) {
            return new Fields(Rels.filter(input.rows, conditions(filter.getCondition(), input.columns)), input.columns);
        }
        if (node instanceof Project project) {
            Windows windows = new Windows(symbols, input.columns);
            List<Expr> values =
                    project.getProjects().stream().map(windows::lower).toList();
            Computed computed = new Computed(symbols, windows.addTo(input.rows));
            List<ColumnRef> columns = values.stream().map(computed::column).toList();
            return new Fields(computed.added(), columns);
        }
        return node instanceof Sort sort ? sort(sort, input) : new Groups(symbols, (Aggregate) node, input).translate();
    }

    private static Fields all(Rel rows) {
        return new Fields(rows, rows.columns());
    }

    private List<ColumnRef> freshFields(RelNode node) {
        return node.getRowType().getFieldList().stream()
                .map(field -> symbols.fresh(ColumnNames.plain(field.getName()), Types.fromCalcite(field.getType())))
                .toList();
    }

    private static List<Expr> conditions(RexNode condition, List<ColumnRef> columns) {
        return Conditions.conjuncts(Rexes.lower(List.of(condition), columns));
    }

    private Fields join(Join join) {
        Fields left = translate(join.getLeft());
        Fields right = translate(join.getRight());
        List<ColumnRef> both = Rels.concat(left.columns, right.columns);
        List<Expr> conditions = conditions(join.getCondition(), both);
        if (join.getJoinType() == JoinRelType.LEFT_MARK) {
            ColumnRef mark = symbols.fresh("subquery", DataType.BOOLEAN);
            return new Fields(
                    new Rel.Mark(left.rows, right.rows, conditions, mark), Rels.concat(left.columns, List.of(mark)));
        }
        JoinType type = JoinType.valueOf(join.getJoinType().name());
        return new Fields(
                new Rel.Join(left.rows, right.rows, type, conditions), type.returnsPairs() ? both : left.columns);
    }

    private Fields sort(Sort sort, Fields input) {
        List<SortKey> keys = new ArrayList<>();
        for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
            ColumnRef column = input.columns.get(key.getFieldIndex());
            Keys.requireFlat(column, "ORDER BY", SqlParserPos.ZERO);
            keys.add(new SortKey(
                    column, key.direction.isDescending(), key.nullDirection == RelFieldCollation.NullDirection.FIRST));
        }
        Slice slice = new Slice(count(sort.offset).orElse(0), count(sort.fetch));
        return new Fields(
                new Rel.Sort(input.rows, new Computed(symbols, input.rows).order(keys), slice), input.columns);
    }

    private static OptionalLong count(@Nullable RexNode count) {
        return count == null
                ? OptionalLong.empty()
                : OptionalLong.of(requireNonNull(((RexLiteral) count).getValueAs(Long.class)));
    }
}
