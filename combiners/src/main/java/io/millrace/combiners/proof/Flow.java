package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Role;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Value;

/** A method's control flow and {@link Fact}s, from ASM's analyser. Instructions go by their index. */
final class Flow {
    private final ReducerClass reducer;
    private final MethodNode code;
    private final Map<AbstractInsnNode, String> places;
    private final AbstractInsnNode[] instructions;
    private final FactInterpreter facts;
    private final Frame<Fact>[] frames;
    private final BitSet[] successors;
    private final BitSet[] predecessors;
    private final BitSet guarded = new BitSet();

    Flow(ReducerClass reducer, MethodNode code, Map<AbstractInsnNode, String> places) {
        this.reducer = reducer;
        this.code = code;
        this.places = places;
        instructions = code.instructions.toArray();
        successors = Stream.generate(BitSet::new).limit(size()).toArray(BitSet[]::new);
        predecessors = Stream.generate(BitSet::new).limit(size()).toArray(BitSet[]::new);
        facts = new FactInterpreter(reducer);
        frames = analyse(new EdgeRecorder(facts), code);
    }

    private final class EdgeRecorder extends Analyzer<Fact> {
        EdgeRecorder(FactInterpreter interpreter) {
            super(interpreter);
        }

        @Override
        protected void newControlFlowEdge(int from, int to) {
            successors[from].set(to);
            predecessors[to].set(from);
        }

        @Override
        protected boolean newControlFlowExceptionEdge(int from, int handler) {
            guarded.set(from);
            newControlFlowEdge(from, handler);
            return true;
        }
    }

    static <V extends Value> Frame<V>[] analyse(Analyzer<V> analyzer, MethodNode code) {
        try {
            return analyzer.analyze("java/lang/Object", code);
        } catch (AnalyzerException e) {
            throw new Unproved("the bytecode of " + code.name + "() cannot be followed (" + e.getMessage() + ")");
        }
    }

    static boolean isReturn(int opcode) {
        return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
    }

    static BitSet only(int at) {
        BitSet set = new BitSet();
        set.set(at);
        return set;
    }

    ReducerClass reducer() {
        return reducer;
    }

    int size() {
        return instructions.length;
    }

    AbstractInsnNode instruction(int at) {
        return instructions[at];
    }

    int indexOf(AbstractInsnNode instruction) {
        return code.instructions.indexOf(instruction);
    }

    List<Fact> operands(int at) {
        return facts.operandsOf(instructions[at]);
    }

    boolean isReachable(int at) {
        return frames[at] != null;
    }

    /** Whether a handler covers the instruction. */
    boolean isGuarded(int at) {
        return guarded.get(at);
    }

    String place(int at) {
        return places.getOrDefault(instructions[at], "reduce()");
    }

    Unproved refusal(int at, String what) {
        return new Unproved(place(at) + " " + what);
    }

    /** The calls of {@code hasNext} and {@code next} on the values. */
    BitSet polls() {
        BitSet polls = new BitSet();
        for (int at = 0; at < size(); at++) {
            polls.set(at, callsIterator(at, "hasNext") || callsIterator(at, "next"));
        }
        return polls;
    }

    boolean callsIterator(int at, String method) {
        return isReachable(at)
                && FactInterpreter.calls(instructions[at], method)
                && operands(at).get(0).is(Role.ITERATOR);
    }

    /** What can run from {@code start} on, going no further than the instructions at which it stops. */
    BitSet following(int start, IntPredicate stopsAt) {
        return closure(only(start), successors, stopsAt);
    }

    /** These instructions, and all that can run before one of them. */
    BitSet leadingTo(BitSet ends) {
        return closure(ends, predecessors, at -> false);
    }

    private static BitSet closure(BitSet starts, BitSet[] edges, IntPredicate stopsAt) {
        BitSet found = (BitSet) starts.clone();
        Deque<Integer> open = new ArrayDeque<>(starts.stream().boxed().toList());
        while (!open.isEmpty()) {
            int at = open.remove();
            if (!stopsAt.test(at)) {
                edges[at].stream().filter(next -> !found.get(next)).forEach(open::add);
                found.or(edges[at]);
            }
        }
        return found;
    }

    /** Whether the local variable can be read from here on before it is written. */
    boolean isLive(int local, int start) {
        return following(start, at -> accesses(at, local)).stream()
                .anyMatch(at -> accesses(at, local) && !isStore(instructions[at].getOpcode()));
    }

    static boolean isStore(int opcode) {
        return opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE;
    }

    private boolean accesses(int at, int local) {
        return (instructions[at] instanceof VarInsnNode access && access.var == local)
                || (instructions[at] instanceof IincInsnNode increment && increment.var == local);
    }

    /** The facts when a poll is first reached, which the later turns of its loop would blur. */
    Frame<Fact> onFirstArrival(int poll) {
        AbstractInsnNode deadEnd = new InsnNode(Opcodes.ATHROW);
        code.instructions.set(instructions[poll], deadEnd);
        try {
            return analyse(new Analyzer<>(new FactInterpreter(reducer)), code)[poll];
        } finally {
            code.instructions.set(deadEnd, instructions[poll]);
        }
    }
}
