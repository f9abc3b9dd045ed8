package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a parsed expression so that it names columns exactly and calls only our operators. Calcite then knows the
 * shape of each expression and nothing of its meaning, so it cannot coerce or simplify by its own rules.
 */
final class Binder {
    /** What the expressions of a whole query can hold beyond those of a template. */
    interface Extension {
        /** Null for a node that is not the extension's to bind. */
        @Nullable
        SqlNode bind(SqlNode node, Binder binder);

        /** What stands for a bound call of an aggregate. */
        SqlNode aggregate(String function, SqlNode call);
    }

    private final List<Lifted> lifted;
    private final AggregateCatalog aggregates;
    private final Scope scope;
    private final @Nullable Scope aggregated;
    private final @Nullable Extension extension;

    /**
     * Creates a binder for one item.
     *
     * @param aggregated the scope of an aggregate's arguments, or null where aggregates are not allowed
     */
    Binder(
            List<Lifted> lifted,
            AggregateCatalog aggregates,
            Scope scope,
            @Nullable Scope aggregated,
            @Nullable Extension extension) {
        this.lifted = lifted;
        this.aggregates = aggregates;
        this.scope = scope;
        this.aggregated = aggregated;
        this.extension = extension;
    }

    Scope scope() {
        return scope;
    }

    SqlNode condition(SqlNode node) {
        return ScalarOperator.condition(bind(node), node.getParserPosition());
    }

    /** The value of a node that must be a constant, or null if it is none. A parameter is taken for a number. */
    @Nullable
    Expr number(SqlNode node) {
        return Parameters.expecting(DataType.BIGINT, bind(node)).orElse(null);
    }

    /** A number of rows. */
    long count(SqlNode node) {
        if (number(node) instanceof Expr.Literal literal && literal.value() instanceof Long rows && rows >= 0) {
            return rows;
        }
        throw new Problem(
                ErrorCode.SYNTAX_ERROR,
                node.getParserPosition(),
                "A number of rows is a constant integer that is not negative.");
    }

    SqlNode bind(SqlNode node) {
        SqlParserPos position = node.getParserPosition();
        SqlNode extended = extension == null ? null : extension.bind(node, this);
        if (extended != null) {
            return extended;
        }
        if (node instanceof SqlIdentifier name) {
            if (name.isStar()) {
                throw new Problem(
                        ErrorCode.SYNTAX_ERROR, position, "* may stand only by itself in a list, or in count(*).");
            }
            return scope.resolve(name).reference().apply(position);
        }
        if (node instanceof SqlCall call) {
            return bindCall(call, position);
        }
        if (SqlUtil.isNull(node)) {
            return Constant.node(new Expr.Literal(null, DataType.NULL), position);
        }
        Lifted value = liftedAt(node);
        if (value instanceof Lifted.Value constant) {
            return Constant.node(constant.literal(), position);
        }
        if (value instanceof Lifted.Interval) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED,
                    position,
                    "An interval can only be added to or subtracted from a date or a timestamp.");
        }
        throw new Problem(ErrorCode.SYNTAX_ERROR, position, "An operand is missing or out of place here.");
    }

    private SqlNode bindCall(SqlCall call, SqlParserPos position) {
        if (call.getOperator() instanceof SqlUnresolvedFunction) {
            return bindFunction(functionName(call), call);
        }
        if (call instanceof SqlCase choice) {
            return bindCase(choice);
        }
        if (call.getOperator() instanceof SqlLikeOperator like) {
            String function = like.getName().toLowerCase(Locale.ROOT).replace("not ", "");
            return negatedIf(like.isNegated(), apply(function, call));
        }
        return switch (call.getKind()) {
            case AND, OR, NOT, EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                apply(call.getOperator().getName().toLowerCase(Locale.ROOT), call);
            case PLUS, MINUS, TIMES, DIVIDE, MOD -> bindArithmetic(call, position);
            case MINUS_PREFIX -> apply("negate", call);
            case PLUS_PREFIX -> ScalarOperator.POSITIVE.node(bindAll(call.getOperandList()), position);
            case IS_NULL -> apply("is_null", call);
            case IS_NOT_NULL -> apply("is_not_null", call);
            case IS_NOT_DISTINCT_FROM -> apply("<=>", call);
            case IS_DISTINCT_FROM -> negatedIf(true, apply("<=>", call));
            case IS_TRUE, IS_NOT_TRUE -> negatedIf(call.getKind() == SqlKind.IS_NOT_TRUE, is(call, true));
            case IS_FALSE, IS_NOT_FALSE -> negatedIf(call.getKind() == SqlKind.IS_NOT_FALSE, is(call, false));
            case IN, NOT_IN -> negatedIf(call.getKind() == SqlKind.NOT_IN, bindIn(call));
            case BETWEEN -> negatedIf(call.getOperator().getName().startsWith("NOT"), bindBetween(call));
            case FILTER -> bindFiltered(call.operand(0), call.operand(1));
            case DOT -> bindField(call, position);
            default ->
                throw new Problem(
                        ErrorCode.UNSUPPORTED,
                        position,
                        "Rows of values are not supported. Compare one column at a time.");
        };
    }

    static String functionName(SqlCall call) {
        return String.join(".", call.getOperator().getNameAsId().names).toLowerCase(Locale.ROOT);
    }

    private SqlNode bindField(SqlCall call, SqlParserPos position) {
        if (!(call.operand(1) instanceof SqlIdentifier name && name.isSimple())) {
            throw new Problem(ErrorCode.SYNTAX_ERROR, position, "Expected the name of a field after the dot.");
        }
        return ScalarOperator.field(bind(call.operand(0)), name.getSimple(), position);
    }

    private SqlNode bindArithmetic(SqlCall call, SqlParserPos position) {
        SqlNode left = call.operand(0);
        SqlNode right = call.operand(1);
        if (left instanceof SqlCall inner
                && inner.getKind() == call.getKind()
                && liftedAt(inner.operand(1)) instanceof Lifted.Infix infix) {
            return ScalarOperator.node(infix.function(), List.of(bind(inner.operand(0)), bind(right)), position);
        }
        boolean plus = call.getKind() == SqlKind.PLUS;
        if ((plus || call.getKind() == SqlKind.MINUS) && liftedAt(right) instanceof Lifted.Interval interval) {
            return shift(left, plus ? interval : new Lifted.Interval(interval.unit(), -interval.amount()), position);
        }
        if (plus && liftedAt(left) instanceof Lifted.Interval interval) {
            return shift(right, interval, position);
        }
        return apply(call.getOperator().getName(), call);
    }

    private SqlNode shift(SqlNode time, Lifted.Interval interval, SqlParserPos position) {
        return ScalarOperator.shift(interval.unit())
                .node(List.of(bind(time), Constant.node(interval.literal(), position)), position);
    }

    private SqlNode is(SqlCall call, boolean truth) {
        SqlParserPos position = call.getParserPosition();
        SqlNode value = ScalarOperator.condition(bind(call.operand(0)), position);
        SqlNode expected = Constant.node(new Expr.Literal(truth, DataType.BOOLEAN), position);
        return ScalarOperator.node("<=>", List.of(value, expected), position);
    }

    private SqlNode bindIn(SqlCall call) {
        List<SqlNode> operands = new ArrayList<>(List.of(call.<SqlNode>operand(0)));
        operands.addAll(call.<SqlNodeList>operand(1));
        return ScalarOperator.node("in", bindAll(operands), call.getParserPosition());
    }

    private SqlNode bindBetween(SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        SqlNode value = bind(call.operand(0));
        SqlNode low = ScalarOperator.node(">=", List.of(value, bind(call.operand(1))), position);
        SqlNode high = ScalarOperator.node("<=", List.of(value, bind(call.operand(2))), position);
        return ScalarOperator.node("and", List.of(low, high), position);
    }

    private SqlNode bindCase(SqlCase choice) {
        List<SqlNode> operands = new ArrayList<>();
        for (int branch = 0; branch < choice.getWhenOperands().size(); branch++) {
            operands.add(choice.getWhenOperands().get(branch));
            operands.add(choice.getThenOperands().get(branch));
        }
        operands.add(requireNonNull(choice.getElseOperand()));
        return ScalarOperator.node("case", bindAll(operands), choice.getParserPosition());
    }

    private SqlNode bindFunction(String name, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        if (aggregates.has(name)) {
            return bindAggregate(name, call, null);
        }
        if (name.equals("cast") || name.equals("try_cast")) {
            return bindCast(name, call, position);
        }
        if (name.equals("extract") || name.equals("date_part") || name.equals("datepart")) {
            return ScalarOperator.EXTRACT.node(bindAll(call.getOperandList()), position);
        }
        if (!Expressions.functionNames().contains(name)) {
            Set<String> known = new TreeSet<>(Expressions.functionNames());
            known.addAll(aggregates.names());
            throw new Problem(
                    ErrorCode.UNKNOWN_FUNCTION,
                    position,
                    "There is no function \"" + name + "\"."
                            + Spelling.didYouMean(name, known).orElse(" See the list in docs/expressions.md."));
        }
        if (call.getFunctionQuantifier() != null) {
            throw new Problem(ErrorCode.SYNTAX_ERROR, position, name + " is not an aggregate. Remove DISTINCT.");
        }
        return apply(name, call);
    }

    private SqlNode bindCast(String name, SqlCall call, SqlParserPos position) {
        if (call.operandCount() != 2
                || call.getFunctionQuantifier() != null
                || !(liftedAt(call.operand(1)) instanceof Lifted.Type target)) {
            throw new Problem(ErrorCode.SYNTAX_ERROR, position, "Write this as " + name + "(value AS type).");
        }
        ScalarOperator cast =
                name.equals("cast") ? ScalarOperator.cast(target.type()) : ScalarOperator.tryCast(target.type());
        return cast.node(List.of(bind(call.operand(0))), position);
    }

    private SqlNode bindFiltered(SqlCall call, SqlNode condition) {
        String name = functionName(call);
        if (!aggregates.has(name)) {
            // An unknown function is the likelier fault, and this reports it.
            bind(call);
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR, call.getParserPosition(), name + " is not an aggregate. Remove FILTER.");
        }
        return bindAggregate(name, call, condition);
    }

    SqlNode bindAggregate(String name, SqlCall call, @Nullable SqlNode filter) {
        SqlParserPos position = call.getParserPosition();
        if (aggregated == null) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "The aggregate " + name + " cannot stand here. Use it in "
                            + (extension == null ? "--agg or --having" : "SELECT, HAVING or ORDER BY")
                            + ", outside any other aggregate.");
        }
        if (call.operandCount() == 0) {
            throw new Problem(
                    ErrorCode.TYPE_MISMATCH, position, name + " needs an argument. To count rows, write count(*).");
        }
        Binder inner = new Binder(lifted, aggregates, aggregated, null, extension);
        SqlNode bound = AggregateOperator.node(
                name,
                aggregates.custom(name),
                call.getFunctionQuantifier() != null,
                inner.arguments(name, call),
                filter == null ? null : inner.condition(filter),
                null,
                position);
        if (SqlNodes.any(bound, part -> part.getKind() == SqlKind.OVER)) {
            throw new Problem(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "An aggregate cannot read a window function. Compute that in a subquery.");
        }
        return extension == null ? bound : extension.aggregate(name, bound);
    }

    /** Those of an aggregate: none for {@code count(*)}. */
    List<SqlNode> arguments(String name, SqlCall call) {
        boolean countsRows = name.equals("count")
                && call.getFunctionQuantifier() == null
                && call.operandCount() == 1
                && call.operand(0) instanceof SqlIdentifier star
                && star.isStar()
                && star.names.size() == 1;
        return countsRows ? List.of() : bindAll(call.getOperandList());
    }

    private SqlNode apply(String function, SqlCall call) {
        return ScalarOperator.node(function, bindAll(call.getOperandList()), call.getParserPosition());
    }

    private static SqlNode negatedIf(boolean negated, SqlNode node) {
        return negated ? ScalarOperator.node("not", List.of(node), node.getParserPosition()) : node;
    }

    private List<SqlNode> bindAll(List<SqlNode> nodes) {
        List<SqlNode> bound = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            bound.add(bind(node));
        }
        return bound;
    }

    @Nullable
    Lifted liftedAt(SqlNode node) {
        return node instanceof SqlDynamicParam parameter ? lifted.get(parameter.getIndex()) : null;
    }
}
