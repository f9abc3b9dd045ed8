package io.millrace.combiners.proof;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Value;

/** What a variable holds, as a formula. Equal terms stand for equal values. */
sealed interface Term extends Value {
    @Override
    default int getSize() {
        return 1;
    }

    default boolean mentions(Predicate<Term> part) {
        return part.test(this);
    }

    default Stream<Term> constants() {
        return this instanceof Operation operation
                ? operation.operands().stream().flatMap(Term::constants)
                : Stream.of(this).filter(Constant.class::isInstance);
    }

    default boolean dependsOnValue() {
        return mentions(part -> part instanceof Element || part == Role.VALUE);
    }

    /** The objects that a reducer is given. */
    enum Role implements Term {
        THIS,
        KEY,
        ITERABLE,
        ITERATOR,
        /** The Writable that the iterator returned last. */
        VALUE,
        NULL
    }

    record Constant(Number number) implements Term {
        static final Constant ZERO = new Constant(0);
        static final Constant ONE = new Constant(1);

        /** The number or null that an instruction pushes. */
        static @Nullable Term pushedBy(AbstractInsnNode instruction) {
            int opcode = instruction.getOpcode();
            if (instruction instanceof LdcInsnNode load) {
                return load.cst instanceof Number number ? new Constant(number) : null;
            } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
                return new Constant(((IntInsnNode) instruction).operand);
            } else if (opcode == Opcodes.ACONST_NULL) {
                return Role.NULL;
            } else if (opcode < Opcodes.ICONST_M1 || opcode > Opcodes.DCONST_1) {
                return null;
            } else if (opcode >= Opcodes.DCONST_0) {
                return new Constant((double) (opcode - Opcodes.DCONST_0));
            } else if (opcode >= Opcodes.FCONST_0) {
                return new Constant((float) (opcode - Opcodes.FCONST_0));
            } else if (opcode >= Opcodes.LCONST_0) {
                return new Constant((long) opcode - Opcodes.LCONST_0);
            }
            return new Constant(opcode - Opcodes.ICONST_0);
        }

        @Override
        public int getSize() {
            return number instanceof Long || number instanceof Double ? 2 : 1;
        }
    }

    /** Anything at all, but the same wherever it has this name. */
    record Unknown(Object name, int size) implements Term {
        @Override
        public int getSize() {
            return size;
        }
    }

    /** The number in the current value. */
    record Element(int size) implements Term {
        @Override
        public int getSize() {
            return size;
        }
    }

    /** An instruction's result. The opcodes declared here stand for library methods. */
    record Operation(int opcode, List<Term> operands, int size) implements Term {
        static final int MIN = -1;
        static final int MAX = -2;
        static final int COMPARE = -3;
        static final int UNBOX = -4;

        boolean isComparison() {
            return opcode == COMPARE || (opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG);
        }

        /** Whether this is an arithmetic instruction, given by its opcode for ints, on any type. */
        boolean isArithmetic(int intOpcode) {
            return opcode >= intOpcode && opcode <= intOpcode + Opcodes.DADD - Opcodes.IADD;
        }

        Term left() {
            return operands.get(0);
        }

        Term right() {
            return operands.get(1);
        }

        @Override
        public int getSize() {
            return size;
        }

        @Override
        public boolean mentions(Predicate<Term> part) {
            return part.test(this) || operands.stream().anyMatch(operand -> operand.mentions(part));
        }
    }

    /** An Integer or its like. */
    record Boxed(String box, Term number) implements Term {
        private static final Map<String, String> PRIMITIVES = Map.of(
                "java/lang/Boolean", "Z",
                "java/lang/Byte", "B",
                "java/lang/Short", "S",
                "java/lang/Integer", "I",
                "java/lang/Long", "J",
                "java/lang/Float", "F",
                "java/lang/Double", "D");

        static boolean boxes(MethodInsnNode call) {
            return call.name.equals("valueOf") && call.desc.startsWith("(" + PRIMITIVES.get(call.owner) + ")");
        }

        static boolean unboxes(MethodInsnNode call) {
            return call.name.endsWith("Value") && call.desc.equals("()" + PRIMITIVES.get(call.owner));
        }

        /** The number in an object of this box class. */
        static Term numberIn(Term object, String box) {
            if (object instanceof Boxed boxed && boxed.box.equals(box)) {
                return boxed.number;
            }
            int size = Type.getType(Objects.requireNonNull(PRIMITIVES.get(box))).getSize();
            return new Operation(Operation.UNBOX, List.of(object), size);
        }

        @Override
        public boolean mentions(Predicate<Term> part) {
            return part.test(this) || number.mentions(part);
        }
    }

    /** A standard Writable that the reducer made itself: neither a subclass, nor the key, nor a value. */
    record Holder(String type, Object origin) implements Term {}
}
