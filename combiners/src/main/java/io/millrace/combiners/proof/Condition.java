package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Operation;
import java.util.List;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;

/** A branch that was taken: {@code left} compares to {@code right} as the jump {@code IFEQ} to {@code IFLE} asks. */
record Condition(int test, Term left, Term right, int comparison) {
    /** For an {@code IF} or {@code IF_ICMP} instruction. */
    static Condition of(int opcode, List<Term> operands) {
        if (opcode >= Opcodes.IF_ICMPEQ) {
            return new Condition(opcode - Opcodes.IF_ICMPEQ + Opcodes.IFEQ, operands.get(0), operands.get(1), 0);
        }
        // The comparison's opcode says what becomes of NaN, so two conditions are equal only if it is.
        return operands.get(0) instanceof Operation compared && compared.isComparison()
                ? new Condition(opcode, compared.left(), compared.right(), compared.opcode())
                : new Condition(opcode, operands.get(0), Constant.ZERO, 0);
    }

    /** The tests come in pairs of opposites. */
    Condition negated() {
        return new Condition(((test - Opcodes.IFEQ) ^ 1) + Opcodes.IFEQ, left, right, comparison);
    }

    boolean holdsFor(long leftNumber, long rightNumber) {
        return switch (test) {
            case Opcodes.IFEQ -> leftNumber == rightNumber;
            case Opcodes.IFNE -> leftNumber != rightNumber;
            case Opcodes.IFLT -> leftNumber < rightNumber;
            case Opcodes.IFGE -> leftNumber >= rightNumber;
            case Opcodes.IFGT -> leftNumber > rightNumber;
            default -> leftNumber <= rightNumber;
        };
    }

    boolean mentions(Predicate<Term> part) {
        return left.mentions(part) || right.mentions(part);
    }
}
