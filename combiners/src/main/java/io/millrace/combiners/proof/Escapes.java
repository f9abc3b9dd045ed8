package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Role;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Checks where the values and the key go, outside the loop as well as in it. */
final class Escapes {
    private static final Set<String> READERS =
            Set.of("toString", "get", "getLength", "hashCode", "equals", "compareTo", "charAt", "find", "copyBytes");
    /** These only print or compare the objects that they are given. */
    private static final Set<String> PLAIN_CLASSES = Set.of(
            "java/lang/String",
            "java/lang/StringBuilder",
            "java/lang/StringBuffer",
            "java/lang/Math",
            "java/lang/Integer",
            "java/lang/Long",
            "java/io/PrintStream");

    private static final Set<String> TASK_CALLS = Set.of(
            "write", "collect", "getCounter", "increment", "incrCounter", "progress", "setStatus", "getConfiguration");

    private final Flow flow;

    Escapes(Flow flow) {
        this.flow = flow;
    }

    static String describe(AbstractInsnNode instruction) {
        if (!(instruction instanceof MethodInsnNode call)) {
            return "a lambda or a string";
        }
        String owner = ClassFiles.simpleName(call.owner);
        return (call.name.equals("<init>") ? "new " + owner : owner + "." + call.name) + "()";
    }

    static boolean isOutput(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode call
                && call.owner.startsWith("org/apache/hadoop/mapred")
                && (call.name.equals("write") || call.name.equals("collect"));
    }

    /** Nothing but {@code iterator}, {@code hasNext} and {@code next} may touch the values. */
    void checkValues() {
        BitSet polls = flow.polls();
        for (int at = 0; at < flow.size(); at++) {
            AbstractInsnNode instruction = flow.instruction(at);
            List<Fact> operands = flow.operands(at);
            if (operands.stream().noneMatch(Fact::mayBeValues)
                    || polls.get(at)
                    || onlyInspects(instruction)
                    || (FactInterpreter.calls(instruction, "iterator")
                            && operands.get(0).is(Role.ITERABLE))) {
                continue;
            }
            boolean isCall = instruction instanceof MethodInsnNode || instruction instanceof InvokeDynamicInsnNode;
            throw flow.refusal(
                    at,
                    (isCall ? "hands the values to " + describe(instruction) : "stores the values' iterator")
                            + "; only a loop in the reducer or in its helper methods can be followed");
        }
    }

    /**
     * The new API overwrites the key with each further value, and the old one compares it with the next record's. So a
     * reducer that changes its key while values remain can tell one value from several.
     *
     * @param early what can run before the last value has been read
     */
    void checkKey(BitSet early) {
        OptionalInt escape = IntStream.range(0, flow.size())
                .filter(at -> flow.operands(at).stream().anyMatch(Fact::mayBeKey) && !leavesKeyAlone(at))
                .findFirst();
        if (escape.isEmpty()) {
            return;
        }
        if (!flow.reducer().isNewApi()) {
            throw flow.refusal(
                    escape.getAsInt(), "may change or keep the key, by which the old API groups; use a copy");
        }
        // Hadoop reuses the key, so whoever was given one can change the next.
        for (int at : early.stream().toArray()) {
            boolean hasKey = flow.operands(at).stream().anyMatch(Fact::mayBeKey);
            if (((hasKey || mayChangeAnObject(at)) && !leavesKeyAlone(at)) || mayWriteBorrowedBytes(at)) {
                throw flow.refusal(at, "may change the key before all its values are read; use a copy of the key");
            }
        }
    }

    /** A BytesWritable can be made around an existing array, such as the key's. */
    private boolean mayWriteBorrowedBytes(int at) {
        return flow.instruction(at) instanceof MethodInsnNode call
                && call.owner.equals("org/apache/hadoop/io/BytesWritable")
                && (call.name.equals("set") || call.name.equals("readFields"));
    }

    private boolean mayChangeAnObject(int at) {
        int opcode = flow.instruction(at).getOpcode();
        return opcode == Opcodes.BASTORE
                || (flow.instruction(at) instanceof MethodInsnNode call
                        && !Boxed.boxes(call)
                        && !Boxed.unboxes(call)
                        && flow.operands(at).stream().noneMatch(Fact::mayBeValues));
    }

    private boolean leavesKeyAlone(int at) {
        AbstractInsnNode instruction = flow.instruction(at);
        if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            return dynamic.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory");
        }
        if (!(instruction instanceof MethodInsnNode call)) {
            return onlyInspects(instruction);
        }
        if (call.owner.startsWith("org/apache/hadoop/mapred")) {
            return TASK_CALLS.contains(call.name);
        }
        if (PLAIN_CLASSES.contains(call.owner)) {
            return !call.name.equals("getBytes") || call.desc.endsWith("[B");
        }
        if (call.getOpcode() == Opcodes.INVOKESTATIC) {
            return call.owner.equals("org/apache/hadoop/io/NullWritable");
        }
        Fact receiver = flow.operands(at).get(0);
        if (receiver.mayBeKey() && call.name.equals("get") && call.desc.endsWith("[B")) {
            return false;
        }
        // Other objects may be subclasses, whose methods can do anything.
        return receiver.known() instanceof Holder
                || (READERS.contains(call.name)
                        && (receiver.is(Role.KEY) || (Writables.isStandard(call.owner) && call.desc.startsWith("()"))));
    }

    private static boolean onlyInspects(AbstractInsnNode instruction) {
        return switch (instruction.getOpcode()) {
            case Opcodes.CHECKCAST, Opcodes.INSTANCEOF, Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
            default -> false;
        };
    }
}
