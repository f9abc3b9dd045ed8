package io.millrace.combiners.proof;

import io.millrace.combiners.proof.ClassFiles.Method;
import io.millrace.combiners.proof.Term.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** A copy of {@code reduce} in which calls can be replaced by the code that they run. */
final class FlatMethod {
    /** The name of a static field whose reading stands for the initialisation of a helper's class. */
    static final String INITIALISER = "<clinit>";

    private static final int MOST_DEPTH = 8;
    private static final int MOST_INSTRUCTIONS = 3000;

    private final ReducerClass reducer;
    private final MethodNode code;
    private final Map<AbstractInsnNode, String> places = new HashMap<>();

    private FlatMethod(ReducerClass reducer) {
        this.reducer = reducer;
        MethodNode original = reducer.reduce().code();
        code = new MethodNode(original.access, original.name, original.desc, null, null);
        code.instructions.add(copy(reducer.reduce(), null));
    }

    /** The data flow of the reduce method, with the helpers that matter to the proof written out. */
    static Flow flowOf(ReducerClass reducer) {
        FlatMethod method = new FlatMethod(reducer);
        Flow flow = new Flow(reducer, method.code, method.places);
        for (int depth = 0; depth < MOST_DEPTH && method.inlineHelpers(flow); depth++) {
            flow = new Flow(reducer, method.code, method.places);
        }
        return flow;
    }

    /** Leaving a call as it is can only make the proof fail. */
    private boolean inlineHelpers(Flow flow) {
        BitSet beforeValues = flow.leadingTo(flow.polls());
        boolean changed = false;
        for (int at = 0; at < flow.size(); at++) {
            if (!(flow.instruction(at) instanceof MethodInsnNode call) || !flow.isReachable(at)) {
                continue;
            }
            List<Fact> operands = flow.operands(at);
            boolean takesValues = operands.stream().anyMatch(Fact::mayBeValues);
            if (!takesValues && !beforeValues.get(at) && operands.stream().noneMatch(Fact::mayBeKey)) {
                continue;
            }
            // A handler empties the operand stack, which would now be the caller's too.
            Optional<Method> helper = reducer.target(
                            call, !operands.isEmpty() && operands.get(0).is(Role.THIS))
                    .filter(method ->
                            takesValues || method.code().tryCatchBlocks.isEmpty())
                    .filter(method -> code.instructions.size()
                                    + method.code().instructions.size()
                            < MOST_INSTRUCTIONS)
                    .filter(FlatMethod::returnsOnlyItsResult);
            if (helper.isPresent()) {
                inline(call, helper.get());
                changed = true;
            }
        }
        return changed;
    }

    /** The JVM discards whatever else is on a method's stack when it returns, and a jump does not. */
    private static boolean returnsOnlyItsResult(Method method) {
        Frame<BasicValue>[] frames = Flow.analyse(new Analyzer<>(new BasicInterpreter()), method.code());
        for (int at = 0; at < frames.length; at++) {
            int opcode = method.code().instructions.get(at).getOpcode();
            if (frames[at] != null
                    && Flow.isReturn(opcode)
                    && frames[at].getStackSize() != (opcode == Opcodes.RETURN ? 0 : 1)) {
                return false;
            }
        }
        return true;
    }

    private void inline(MethodInsnNode call, Method helper) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
        if (call.getOpcode() != Opcodes.INVOKESTATIC) {
            parameters.add(0, Type.getObjectType(call.owner));
        }
        InsnList body = new InsnList();
        int local = code.maxLocals;
        for (Type parameter : parameters) {
            AbstractInsnNode store = new VarInsnNode(parameter.getOpcode(Opcodes.ISTORE), local);
            places.put(store, places.getOrDefault(call, ""));
            body.insert(store);
            local += parameter.getSize();
        }
        if (reducer.mayInitialise(helper.owner())) {
            AbstractInsnNode initialise = new FieldInsnNode(Opcodes.GETSTATIC, helper.owner().name, INITIALISER, "I");
            places.put(initialise, places.getOrDefault(call, ""));
            body.add(initialise);
            body.add(new InsnNode(Opcodes.POP));
            code.maxStack++;
        }
        LabelNode end = new LabelNode();
        body.add(copy(helper, end));
        body.add(end);
        code.instructions.insert(call, body);
        code.instructions.remove(call);
    }

    /** Gives the method local variables of its own, and makes its returns jump to {@code end}. */
    private InsnList copy(Method method, @Nullable LabelNode end) {
        reducer.relyOn(method.owner());
        Map<LabelNode, LabelNode> labels = new HashMap<>();
        for (AbstractInsnNode instruction : method.code().instructions) {
            if (instruction instanceof LabelNode label) {
                labels.put(label, new LabelNode());
            }
        }
        InsnList copies = new InsnList();
        String place = null;
        for (AbstractInsnNode instruction : method.code().instructions) {
            if (place == null || instruction instanceof LineNumberNode) {
                place = reducer.place(method, instruction);
            }
            AbstractInsnNode copy = end != null && Flow.isReturn(instruction.getOpcode())
                    ? new JumpInsnNode(Opcodes.GOTO, end)
                    : instruction.clone(labels);
            if (copy instanceof VarInsnNode access) {
                access.var += code.maxLocals;
            } else if (copy instanceof IincInsnNode increment) {
                increment.var += code.maxLocals;
            }
            places.put(copy, place);
            copies.add(copy);
        }
        for (TryCatchBlockNode block : method.code().tryCatchBlocks) {
            code.tryCatchBlocks.add(new TryCatchBlockNode(
                    labels.get(block.start), labels.get(block.end), labels.get(block.handler), block.type));
        }
        code.maxLocals += method.code().maxLocals;
        code.maxStack += method.code().maxStack;
        return copies;
    }
}
