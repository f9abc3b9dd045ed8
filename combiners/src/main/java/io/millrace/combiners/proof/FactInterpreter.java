package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Follows the reducer's parameters, its constants and its own Writables through {@code reduce}. */
final class FactInterpreter extends OperandInterpreter<Fact> {
    private final ReducerClass reducer;
    private final Map<AbstractInsnNode, List<Fact>> operandsByInstruction = new HashMap<>();

    FactInterpreter(ReducerClass reducer) {
        this.reducer = reducer;
    }

    /** Facts only ever widen, so those of an instruction's last visit cover all the others. */
    List<Fact> operandsOf(AbstractInsnNode instruction) {
        return operandsByInstruction.getOrDefault(instruction, List.of());
    }

    static boolean calls(AbstractInsnNode instruction, String name) {
        return instruction instanceof MethodInsnNode call
                && call.getOpcode() != Opcodes.INVOKESTATIC
                && call.name.equals(name)
                && call.desc.startsWith("()");
    }

    @Override
    public Fact newValue(@Nullable Type type) {
        return Fact.unknown(type == null ? 1 : type.getSize());
    }

    /** {@code reduce} returns nothing. */
    @Override
    public @Nullable Fact newReturnTypeValue(Type type) {
        return null;
    }

    @Override
    public Fact newParameterValue(boolean isInstanceMethod, int local, Type type) {
        return switch (local) {
            case 0 -> Fact.of(Role.THIS);
            case 1 -> Fact.of(Role.KEY);
            case 2 -> Fact.of(reducer.isNewApi() ? Role.ITERABLE : Role.ITERATOR);
            default -> newValue(type);
        };
    }

    @Override
    Fact apply(AbstractInsnNode instruction, List<Fact> operands, int resultSize) {
        operandsByInstruction.put(instruction, operands);
        Term constant = Constant.pushedBy(instruction);
        int opcode = instruction.getOpcode();
        if (constant != null) {
            return Fact.known(constant);
        } else if (opcode == Opcodes.CHECKCAST) {
            return operands.get(0);
        } else if (calls(instruction, "iterator") && operands.get(0).mayBeValues()) {
            return new Fact(1, Set.of(Role.ITERATOR), operands.get(0).is(Role.ITERABLE) ? Role.ITERATOR : null);
        } else if (opcode == Opcodes.NEW
                && instruction instanceof TypeInsnNode made
                && Writables.isStandard(made.desc)) {
            return Fact.known(new Holder(made.desc, instruction));
        } else if (opcode == Opcodes.GETFIELD && operands.get(0).is(Role.THIS)) {
            return reducer.holderIn(reducer.field((FieldInsnNode) instruction))
                    .map(Fact::known)
                    .orElse(Fact.unknown(resultSize));
        } else if (instruction instanceof MethodInsnNode call
                && Boxed.boxes(call)
                && operands.get(0).known() instanceof Constant number) {
            return Fact.known(new Boxed(call.owner, number));
        }
        return Fact.unknown(resultSize);
    }

    @Override
    public Fact merge(Fact first, Fact second) {
        return first.or(second);
    }
}
