package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNullElse;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Calcite's validator, with no functions or type coercion of its own. */
final class Validator extends SqlValidatorImpl {
    private final IdentityHashMap<SqlSelect, Boolean> aggregates = new IdentityHashMap<>();

    Validator(CalciteCatalogReader catalog) {
        super(
                SqlOperatorTables.of(
                        SqlStdOperatorTable.DESC,
                        SqlStdOperatorTable.NULLS_FIRST,
                        SqlStdOperatorTable.NULLS_LAST,
                        SqlStdOperatorTable.EXISTS,
                        SqlStdOperatorTable.ROW,
                        SqlStdOperatorTable.UNION,
                        SqlStdOperatorTable.UNION_ALL,
                        SqlStdOperatorTable.INTERSECT,
                        SqlStdOperatorTable.INTERSECT_ALL,
                        SqlStdOperatorTable.EXCEPT,
                        SqlStdOperatorTable.EXCEPT_ALL),
                catalog,
                Types.FACTORY,
                SqlValidator.Config.DEFAULT.withTypeCoercionEnabled(false).withCallRewrite(false));
    }

    /** Validates a query. Its faults are {@link Problem}s. */
    SqlNode check(SqlNode query, Fragments fragments) {
        try {
            return validate(query);
        } catch (CalciteContextException e) {
            SqlParserPos position =
                    new SqlParserPos(e.getPosLine(), e.getPosColumn(), e.getEndPosLine(), e.getEndPosColumn());
            String detail = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
            if (detail.endsWith("is not being grouped")) {
                throw GroupChecks.ungrouped(fragments.textAt(position), "GROUP BY", position);
            }
            if (detail.endsWith("is not in the select clause")) {
                throw new Problem(ErrorCode.UNKNOWN_COLUMN, position, "With DISTINCT, order by selected columns.");
            }
            boolean types = detail.startsWith("Type mismatch");
            throw new Problem(
                    types ? ErrorCode.TYPE_MISMATCH : ErrorCode.SYNTAX_ERROR,
                    position,
                    detail + (types ? ". Cast its sides to one type." : "."));
        }
    }

    /** Calcite asks this for every column and searches the whole list each time, which is slow for wide tables. */
    @Override
    public boolean isAggregate(SqlSelect select) {
        return aggregates.computeIfAbsent(select, super::isAggregate);
    }

    /** Which types IN and ANY can compare is for our {@code =} to say. */
    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode expression) {
        if (!(expression instanceof SqlCall call && call.isA(Set.of(SqlKind.IN, SqlKind.SOME)))) {
            return super.deriveType(scope, expression);
        }
        SqlNode left = call.operand(0);
        List<SqlNode> values = left.getKind() == SqlKind.ROW ? ((SqlCall) left).getOperandList() : List.of(left);
        for (RelDataTypeField field : deriveType(scope, call.operand(1)).getFieldList()) {
            SqlNode value = values.get(field.getIndex());
            DataType candidate = Types.fromCalcite(field.getType());
            Expr sought = Parameters.expecting(candidate, value)
                    .orElseGet(() -> new Expr.ColumnRef(0, "the value", Types.fromCalcite(deriveType(scope, value))));
            Problem.locating(
                    call.getParserPosition(),
                    () -> Terms.call(
                            "=", sought, new Expr.ColumnRef(1, ColumnNames.plain(field.getName()), candidate)));
        }
        RelDataType type = Types.toCalcite(DataType.BOOLEAN);
        setValidatedNodeType(call, type);
        return type;
    }
}
