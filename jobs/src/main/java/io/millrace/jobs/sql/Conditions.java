package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expr.ColumnRef;
import io.millrace.columnar.expr.Expressions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Takes conditions apart, and draws conclusions from them. */
final class Conditions {
    /** Those that are null if any argument is. */
    private static final Set<String> STRICT = Set.of(
            "=", "<>", "<", "<=", ">", ">=", "not", "cast", "try_cast", "+", "-", "*", "/", "%", "negate", "like");

    private Conditions() {}

    static boolean isStrict(String function) {
        return STRICT.contains(function);
    }

    static Expr all(List<Expr> conditions) {
        return conditions.stream()
                .reduce((first, second) -> Terms.call("and", first, second))
                .orElse(Terms.TRUE);
    }

    private static Expr any(List<Expr> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : Expressions.call("or", conditions);
    }

    /** The parts of a condition that must all be true, in order. What all the branches of an OR share is such a part. */
    static List<Expr> conjuncts(Expr condition) {
        List<Expr> parts = new ArrayList<>();
        for (Expr part : operands("and", condition)) {
            if (!Terms.argumentsOf("or", part).isEmpty()) {
                parts.addAll(factored(part));
            } else if (!part.equals(Terms.TRUE)) {
                parts.add(part);
            }
        }
        return parts;
    }

    static List<Expr> conjuncts(List<Expr> conditions) {
        List<Expr> parts = new ArrayList<>();
        conditions.forEach(condition -> parts.addAll(conjuncts(condition)));
        return parts;
    }

    private static List<Expr> operands(String connective, Expr condition) {
        List<Expr> operands = new ArrayList<>();
        Deque<Expr> pending = new ArrayDeque<>(List.of(condition));
        while (!pending.isEmpty()) {
            Expr last = pending.removeLast();
            List<Expr> arguments = Terms.argumentsOf(connective, last);
            pending.addAll(arguments);
            if (arguments.isEmpty()) {
                operands.add(last);
            }
        }
        Collections.reverse(operands);
        return operands;
    }

    private static List<Expr> factored(Expr disjunction) {
        List<List<Expr>> branches =
                operands("or", disjunction).stream().map(Conditions::conjuncts).toList();
        List<Expr> shared = new ArrayList<>(branches.get(0));
        shared.removeIf(Failures::canFail);
        branches.forEach(shared::retainAll);
        if (shared.isEmpty()) {
            return List.of(disjunction);
        }
        branches.forEach(branch -> branch.removeAll(shared));
        if (branches.stream().noneMatch(List::isEmpty)) {
            shared.add(any(branches.stream().map(Conditions::all).toList()));
        }
        return shared;
    }

    /** What an OR that reads other columns too demands of these alone. The result cannot fail. */
    static Optional<Expr> implied(Expr condition, Set<ColumnRef> columns) {
        if (Terms.argumentsOf("or", condition).isEmpty()) {
            return Optional.empty();
        }
        Set<Expr> branches = new LinkedHashSet<>();
        for (Expr branch : operands("or", condition)) {
            List<Expr> demands = new ArrayList<>();
            for (Expr part : conjuncts(branch)) {
                if (Terms.readsOnly(part, columns) && !Failures.canFail(part)) {
                    demands.add(part);
                } else {
                    implied(part, columns).ifPresent(demands::add);
                }
            }
            if (demands.isEmpty()) {
                return Optional.empty();
            }
            branches.add(all(demands));
        }
        return Optional.of(any(List.copyOf(branches)));
    }

    /** Whether a condition drops the rows in which an outer join has put nulls in these columns. */
    static boolean rejectsNulls(Expr condition, Set<ColumnRef> padded) {
        Expr known =
                Terms.substitute(condition, column -> padded.contains(column) ? Terms.nullOf(column.type()) : column);
        return Terms.reads(condition, padded) && isNeverTrue(known);
    }

    static boolean isNeverTrue(Expr condition) {
        if (!(condition instanceof Expr.Call call)) {
            return condition instanceof Expr.Literal && !condition.equals(Terms.TRUE);
        }
        return switch (call.function()) {
            case "and" -> call.arguments().stream().anyMatch(Conditions::isNeverTrue);
            case "or" -> call.arguments().stream().allMatch(Conditions::isNeverTrue);
            default -> isNull(call);
        };
    }

    private static boolean isNull(Expr value) {
        return value instanceof Expr.Call call
                ? STRICT.contains(call.function()) && call.arguments().stream().anyMatch(Conditions::isNull)
                : value instanceof Expr.Literal literal && literal.value() == null;
    }

    /** Removes the conditions that pass a test, and returns them. */
    static List<Expr> take(List<Expr> conditions, Predicate<Expr> test) {
        List<Expr> taken = conditions.stream().filter(test).toList();
        conditions.removeIf(test);
        return taken;
    }
}
