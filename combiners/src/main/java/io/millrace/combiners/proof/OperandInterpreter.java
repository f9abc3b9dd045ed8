package io.millrace.combiners.proof;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.Value;

/** An interpreter that sees every instruction but a copy in one way: as operands, and the size of a result. */
abstract class OperandInterpreter<V extends Value> extends Interpreter<V> {
    private final BasicInterpreter types = new BasicInterpreter();

    OperandInterpreter() {
        super(Opcodes.ASM9);
    }

    /** The result is dropped if its size is 0. */
    abstract V apply(AbstractInsnNode instruction, List<V> operands, int resultSize);

    private static int size(@Nullable BasicValue result) {
        return result == null ? 0 : result.getSize();
    }

    @Override
    public final V copyOperation(AbstractInsnNode instruction, V value) {
        return value;
    }

    @Override
    public final V newOperation(AbstractInsnNode instruction) throws AnalyzerException {
        return apply(instruction, List.of(), size(types.newOperation(instruction)));
    }

    @Override
    public final V unaryOperation(AbstractInsnNode instruction, V value) throws AnalyzerException {
        return apply(instruction, List.of(value), size(types.unaryOperation(instruction, BasicValue.INT_VALUE)));
    }

    @Override
    public final V binaryOperation(AbstractInsnNode instruction, V left, V right) throws AnalyzerException {
        int size = size(types.binaryOperation(instruction, BasicValue.INT_VALUE, BasicValue.INT_VALUE));
        return apply(instruction, List.of(left, right), size);
    }

    @Override
    public final V ternaryOperation(AbstractInsnNode instruction, V array, V index, V value) {
        return apply(instruction, List.of(array, index, value), 0);
    }

    @Override
    public final V naryOperation(AbstractInsnNode instruction, List<? extends V> values) throws AnalyzerException {
        return apply(instruction, List.copyOf(values), size(types.naryOperation(instruction, List.of())));
    }

    @Override
    public final void returnOperation(AbstractInsnNode instruction, V value, V expected) {}
}
