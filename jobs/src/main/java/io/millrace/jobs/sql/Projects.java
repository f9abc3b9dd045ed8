package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Builds projections, leaving out those that change nothing and merging those that only pick columns. */
final class Projects {
    private Projects() {}

    static PlanNode pick(PlanNode input, List<Integer> columns) {
        Schema schema = input.schema();
        return of(
                input,
                columns.stream().<Expr>map(index -> Exprs.column(schema, index)).toList());
    }

    static PlanNode of(PlanNode input, List<Expr> expressions) {
        return of(input, expressions, expressions.stream().map(Expr::toString).toList());
    }

    static PlanNode of(PlanNode input, List<Expr> expressions, List<String> names) {
        List<Field> fields = new ArrayList<>();
        for (Expr expression : expressions) {
            fields.add(new Field(names.get(fields.size()), expression.type()));
        }
        Schema schema = new Schema(fields);
        if (input instanceof PlanNode.Project below && (picksOnly(below.expressions()) || picksOnly(expressions))) {
            List<Expr> merged = expressions.stream()
                    .map(expression -> Terms.substitute(
                            expression, column -> below.expressions().get(column.index())))
                    .toList();
            return of(below.input(), merged, names);
        }
        boolean unchanged = schema.equals(input.schema())
                && IntStream.range(0, expressions.size())
                        .allMatch(index ->
                                expressions.get(index) instanceof Expr.ColumnRef column && column.index() == index);
        return unchanged ? input : new PlanNode.Project(input, expressions, schema);
    }

    private static boolean picksOnly(List<Expr> expressions) {
        return expressions.stream().allMatch(Expr.ColumnRef.class::isInstance);
    }
}
