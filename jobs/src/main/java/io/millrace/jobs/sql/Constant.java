package io.millrace.jobs.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.expr.Expr;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A literal as a call without operands. Calcite's own literals pad strings, lack NaN and have other types. */
final class Constant extends ScalarOperator {
    private Constant(Expr.Literal literal) {
        super(name(literal), arguments -> literal);
    }

    static SqlNode node(Expr.Literal literal, SqlParserPos position) {
        return new Constant(literal).createCall(position);
    }

    static RexNode rex(RexBuilder builder, Expr.Literal literal) {
        return builder.makeCall(Types.toCalcite(literal.type()), new Constant(literal), List.of());
    }

    static Optional<Expr> valueOf(SqlNode node) {
        return node instanceof SqlCall call && call.getOperator() instanceof Constant constant
                ? Optional.of(constant.apply(List.of()))
                : Optional.empty();
    }

    /** In hexadecimal, so that {@code 'a'} and {@code 'A'} get names that differ in more than case. */
    static String name(Expr.Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return literal.type() + " null";
        }
        byte[] bytes =
                value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
        return literal.type()
                + (literal.computed() ? " computed " : " ")
                + HexFormat.of().formatHex(bytes);
    }
}
