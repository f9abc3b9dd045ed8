package io.millrace.combiners.proof;

import io.millrace.combiners.fold.FoldOperator;
import io.millrace.combiners.fold.ValueKind;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Element;
import io.millrace.combiners.proof.Term.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * What one turn of the loop does to the accumulator, if that is a fold.
 *
 * @param operand the value as it enters the fold: itself, or converted to the accumulator's type
 * @param narrows whether the result is then cut to fewer bits
 * @param rounds whether it is a floating-point sum
 */
record Step(FoldOperator operator, Term operand, boolean narrows, boolean rounds) {
    /** One way through a turn, and the accumulator's number after it. */
    record Outcome(Set<Condition> conditions, Term result) {}

    /** The low bits of a sum, a product or a bitwise fold depend only on the low bits of the operands. */
    private static final Set<Integer> KEEP_LOW_BITS = Set.of(Opcodes.I2L, Opcodes.L2I);

    private static final Set<Integer> NARROWING = Set.of(Opcodes.L2I, Opcodes.I2S, Opcodes.I2B);
    private static final Set<Integer> TO_FLOATING = Set.of(Opcodes.I2F, Opcodes.I2D, Opcodes.L2F, Opcodes.L2D);
    private static final Set<Integer> KEEP_ORDER =
            Set.of(Opcodes.I2L, Opcodes.I2F, Opcodes.I2D, Opcodes.L2F, Opcodes.L2D, Opcodes.F2D);

    static Optional<Step> of(List<Outcome> outcomes, Term accumulator, ValueKind kind) {
        if (kind == ValueKind.BOOLEAN) {
            return logical(outcomes, accumulator);
        }
        return outcomes.size() == 1 ? formula(outcomes.get(0).result(), accumulator) : choice(outcomes, accumulator);
    }

    private static Optional<Step> formula(Term result, Term accumulator) {
        if (!(result instanceof Operation outer)) {
            return Optional.empty();
        }
        boolean narrows = NARROWING.contains(outer.opcode());
        if (!((narrows ? outer.left() : outer) instanceof Operation fold)
                || fold.operands().size() != 2) {
            return Optional.empty();
        }
        Term own = outer.opcode() == Opcodes.L2I ? new Operation(Opcodes.I2L, List.of(accumulator), 2) : accumulator;
        FoldOperator operator = operatorOf(fold.opcode());
        if (operator == null || !fold.operands().contains(own)) {
            return Optional.empty();
        }
        Term operand = fold.left().equals(own) ? fold.right() : fold.left();
        boolean rounds = fold.opcode() == Opcodes.FADD || fold.opcode() == Opcodes.DADD;
        boolean fits = (operator == FoldOperator.MIN || operator == FoldOperator.MAX)
                ? !narrows && isValue(operand, KEEP_ORDER)
                : isValue(operand, rounds ? TO_FLOATING : KEEP_LOW_BITS);
        return fits ? Optional.of(new Step(operator, operand, narrows, rounds)) : Optional.empty();
    }

    private static @Nullable FoldOperator operatorOf(int opcode) {
        return switch (opcode) {
            case Opcodes.IADD, Opcodes.LADD, Opcodes.FADD, Opcodes.DADD -> FoldOperator.SUM;
            case Opcodes.IMUL, Opcodes.LMUL -> FoldOperator.PRODUCT;
            case Opcodes.IAND, Opcodes.LAND -> FoldOperator.AND;
            case Opcodes.IOR, Opcodes.LOR -> FoldOperator.OR;
            case Opcodes.IXOR, Opcodes.LXOR -> FoldOperator.XOR;
            case Operation.MIN -> FoldOperator.MIN;
            case Operation.MAX -> FoldOperator.MAX;
            default -> null;
        };
    }

    private static boolean isValue(Term term, Set<Integer> conversions) {
        return term instanceof Element
                || (term instanceof Operation converted
                        && conversions.contains(converted.opcode())
                        && converted.left() instanceof Element);
    }

    /** Code that only compares two numbers and keeps one depends on nothing but which of them is greater. */
    private static Optional<Step> choice(List<Outcome> outcomes, Term accumulator) {
        Set<Term> others = new HashSet<>();
        for (Outcome outcome : outcomes) {
            others.add(outcome.result());
            outcome.conditions().forEach(condition -> others.addAll(List.of(condition.left(), condition.right())));
        }
        others.remove(accumulator);
        if (others.size() != 1 || !isValue(others.iterator().next(), KEEP_ORDER)) {
            return Optional.empty();
        }
        return byTable(outcomes, accumulator, others.iterator().next(), List.of(FoldOperator.MIN, FoldOperator.MAX));
    }

    /** Booleans have so few cases that all can be tried. */
    private static Optional<Step> logical(List<Outcome> outcomes, Term accumulator) {
        return byTable(
                outcomes, accumulator, new Element(1), List.of(FoldOperator.AND, FoldOperator.OR, FoldOperator.XOR));
    }

    private static Optional<Step> byTable(
            List<Outcome> outcomes, Term accumulator, Term operand, List<FoldOperator> candidates) {
        List<FoldOperator> left = new ArrayList<>(candidates);
        for (long before = 0; before <= 1; before++) {
            for (long value = 0; value <= 1; value++) {
                OptionalLong after = resultOf(outcomes, Map.of(accumulator, before, operand, value));
                for (FoldOperator operator : candidates) {
                    if (!after.equals(OptionalLong.of(operator.apply(before, value)))) {
                        left.remove(operator);
                    }
                }
            }
        }
        return left.stream().findFirst().map(operator -> new Step(operator, operand, false, false));
    }

    /** Empty if anything but the given numbers has a say. */
    private static OptionalLong resultOf(List<Outcome> outcomes, Map<Term, Long> numbers) {
        OptionalLong result = OptionalLong.empty();
        for (Outcome outcome : outcomes) {
            boolean taken = true;
            for (Condition condition : outcome.conditions()) {
                OptionalLong left = evaluate(condition.left(), numbers);
                OptionalLong right = evaluate(condition.right(), numbers);
                if (left.isEmpty() || right.isEmpty()) {
                    return OptionalLong.empty();
                }
                taken &= condition.holdsFor(left.getAsLong(), right.getAsLong());
            }
            result = taken ? evaluate(outcome.result(), numbers) : result;
        }
        return result;
    }

    private static OptionalLong evaluate(Term term, Map<Term, Long> numbers) {
        Long given = numbers.get(term);
        if (given != null) {
            return OptionalLong.of(given);
        } else if (term.equals(Constant.ZERO) || term.equals(Constant.ONE)) {
            return OptionalLong.of(((Constant) term).number().longValue());
        } else if (term instanceof Operation operation) {
            FoldOperator operator = operatorOf(operation.opcode());
            if (operator != null) {
                OptionalLong left = evaluate(operation.left(), numbers);
                OptionalLong right = evaluate(operation.right(), numbers);
                if (left.isPresent() && right.isPresent()) {
                    // Beyond 0 and 1, an int and a long could part ways.
                    long result = operator.apply(left.getAsLong(), right.getAsLong());
                    return result > 1 ? OptionalLong.empty() : OptionalLong.of(result);
                }
            }
        }
        return OptionalLong.empty();
    }
}
