package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.DataType.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type rules of operators and conditionals, whose arguments have to meet in a common type. */
final class Operators {
    private static final int MANY = Integer.MAX_VALUE;

    private Operators() {}

    static Expr resolve(Invocation call) {
        return switch (call.function()) {
            case "+", "-", "*", "/", "%", "div", "pmod" -> arithmetic(call);
            case "mod" -> arithmetic(new Invocation("%", call.arguments()));
            case "=", "<>", "<", "<=", ">", ">=", "<=>" -> {
                call.requireCount(2, 2);
                yield comparison(call, withNarrowLiterals(call.arguments()));
            }
            case "in" -> {
                call.requireCount(2, MANY);
                yield comparison(call, call.arguments());
            }
            case "and", "or", "not" -> {
                call.requireCount(1, call.function().equals("not") ? 1 : MANY);
                yield call.resolved(
                        call.arguments().stream()
                                .map(each -> condition(call, each))
                                .toList(),
                        DataType.BOOLEAN);
            }
            case "is_null", "is_not_null" -> {
                call.requireCount(1, 1);
                yield call.resolved(call.arguments(), DataType.BOOLEAN);
            }
            case "case", "if" -> {
                call.requireCount(
                        call.function().equals("if") ? 3 : 2, call.function().equals("if") ? 3 : MANY);
                yield choice(call);
            }
            case "nullif" -> {
                call.requireCount(2, 2);
                Expr equal = Expressions.call("=", call.arguments());
                yield new Expr.Call(
                        "case", List.of(equal, new Expr.Literal(null, call.type(0)), call.get(0)), call.type(0));
            }
            case "coalesce", "nvl", "ifnull" -> {
                boolean variadic = call.function().equals("coalesce");
                call.requireCount(variadic ? 1 : 2, variadic ? MANY : 2);
                DataType type = call.commonType(call.arguments());
                yield new Expr.Call("coalesce", Invocation.castAll(call.arguments(), type), type);
            }
            case "greatest", "least" -> extreme(call);
            case "get_field" -> StructFields.resolve(call);
            case "to_json" -> {
                call.requireCount(1, 1);
                yield call.resolved(call.arguments(), DataType.STRING);
            }
            default -> Shorthands.has(call.function()) ? Shorthands.resolve(call) : Signatures.resolve(call);
        };
    }

    private static Expr arithmetic(Invocation call) {
        call.requireCount(2, 2);
        String operator = call.function();
        if (call.type(0).kind() == Kind.DATE
                && isDayCount(call.type(1))
                && (operator.equals("+") || operator.equals("-"))) {
            return Signatures.resolve(new Invocation(operator.equals("+") ? "date_add" : "date_sub", call.arguments()));
        }
        if (call.type(1).kind() == Kind.DATE && isDayCount(call.type(0)) && operator.equals("+")) {
            return Signatures.resolve(new Invocation("date_add", List.of(call.get(1), call.get(0))));
        }
        if (call.type(0).isTemporal() || call.type(1).isTemporal()) {
            DataType time = call.type(0).isTemporal() ? call.type(0) : call.type(1);
            if (operator.equals("+")
                    && (call.type(0).kind() == Kind.NULL || call.type(1).kind() == Kind.NULL)) {
                return new Expr.Literal(null, time.kind() == Kind.DATE ? DataType.TIMESTAMP : time);
            }
            throw call.mismatch("Use date_add, datediff, timestampadd or timestampdiff.");
        }
        List<Expr> operands = withNarrowLiterals(call.arguments());
        DataType type = call.commonType(operands);
        if (type.isDecimal() && !(operator.equals("/") && call.type(0).kind() == Kind.NULL)) {
            List<Expr> decimals = operands.stream()
                    .map(each -> Expressions.cast(
                            each, each.type().kind() == Kind.NULL ? type : TypeRules.asDecimal(each.type())))
                    .toList();
            return call.resolved(
                    decimals,
                    TypeRules.decimalResult(
                            operator, decimals.get(0).type(), decimals.get(1).type()));
        }
        boolean whole = operator.equals("div");
        if (type.kind() != Kind.NULL && !(whole ? type.isIntegral() : type.isNumeric())) {
            throw call.mismatch(whole ? "CAST them to integers or decimals." : "CAST them to numbers.");
        }
        DataType result =
                whole ? DataType.BIGINT : operator.equals("/") || type.kind() == Kind.NULL ? DataType.DOUBLE : type;
        return call.resolved(Invocation.castAll(Invocation.castAll(operands, type), result), result);
    }

    private static boolean isDayCount(DataType type) {
        return type.isIntegral() && type.kind() != Kind.BIGINT;
    }

    /** Beside a decimal, an integer that is written out counts only the digits it has. */
    private static List<Expr> withNarrowLiterals(List<Expr> pair) {
        return List.of(narrowBeside(pair.get(0), pair.get(1)), narrowBeside(pair.get(1), pair.get(0)));
    }

    private static Expr narrowBeside(Expr operand, Expr other) {
        if (other.type().isDecimal()
                && operand instanceof Expr.Literal literal
                && !literal.computed()
                && literal.type().isIntegral()
                && literal.type().kind() != Kind.TINYINT
                && literal.value() instanceof Number number) {
            BigDecimal value = BigDecimal.valueOf(number.longValue());
            return new Expr.Literal(value, DataType.decimal(value.precision(), 0));
        }
        return operand;
    }

    private static Expr comparison(Invocation call, List<Expr> operands) {
        DataType type = orderedType(call, operands);
        List<Expr> widened = Invocation.castAll(operands, type);
        List<Expr> variables = operands.stream()
                .filter(each -> !(each instanceof Expr.Literal))
                .toList();
        if (variables.size() == 1 && TypeRules.isLossless(variables.get(0).type(), type)) {
            // Moving the literals to the variable's type saves a cast a row, and lets statistics skip data.
            Expr variable = variables.get(0);
            List<Expr> narrowed = new ArrayList<>();
            for (int i = 0; i < operands.size(); i++) {
                Expr operand =
                        operands.get(i) instanceof Expr.Literal ? exactly(widened.get(i), variable.type()) : variable;
                if (operand == null) {
                    return call.resolved(widened, DataType.BOOLEAN);
                }
                narrowed.add(operand);
            }
            return call.resolved(narrowed, DataType.BOOLEAN);
        }
        return call.resolved(widened, DataType.BOOLEAN);
    }

    private static @Nullable Expr exactly(Expr constant, DataType type) {
        Expr narrowed = Expressions.tryCast(constant, type);
        return constant instanceof Expr.Literal
                        && Expressions.cast(narrowed, constant.type()).equals(constant)
                ? narrowed
                : null;
    }

    private static DataType orderedType(Invocation call, List<Expr> operands) {
        DataType type = call.commonType(operands);
        if (type.isNested()) {
            throw call.mismatch("Lists, maps and structs cannot be compared: CAST them to STRING.");
        }
        return type;
    }

    private static Expr extreme(Invocation call) {
        call.requireCount(2, MANY);
        DataType type = orderedType(call, call.arguments());
        if (type.kind() != Kind.STRING
                && call.arguments().stream().anyMatch(each -> each.type().kind() == Kind.STRING)) {
            throw call.mismatch("CAST the strings to " + type + ".");
        }
        return call.resolved(Invocation.castAll(call.arguments(), type), type);
    }

    private static Expr choice(Invocation call) {
        List<Expr> arguments = new ArrayList<>(call.arguments());
        if (arguments.size() % 2 == 0) {
            arguments.add(new Expr.Literal(null, DataType.NULL));
        }
        int last = arguments.size() - 1;
        IntPredicate isResult = i -> i % 2 == 1 || i == last;
        DataType type = call.commonType(IntStream.rangeClosed(0, last)
                .filter(isResult)
                .mapToObj(arguments::get)
                .toList());
        for (int i = 0; i <= last; i++) {
            Expr argument = arguments.get(i);
            arguments.set(i, isResult.test(i) ? Expressions.cast(argument, type) : condition(call, argument));
        }
        return new Expr.Call("case", arguments, type);
    }

    private static Expr condition(Invocation call, Expr condition) {
        Kind kind = condition.type().kind();
        boolean logical = !call.function().equals("case") && !call.function().equals("if");
        if (kind != Kind.BOOLEAN && kind != Kind.NULL && !(logical && kind == Kind.STRING)) {
            throw call.mismatch(condition + " is not a condition: compare it with something.");
        }
        return Expressions.cast(condition, DataType.BOOLEAN);
    }
}
