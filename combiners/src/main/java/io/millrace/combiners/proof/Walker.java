package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Role;
import io.millrace.combiners.proof.Trace.Local;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Follows every way through a stretch of code, with {@link Term}s for numbers. No code of the program runs. */
final class Walker {
    private static final int MOST_STEPS = 5000;
    private static final int MOST_TRACES = 64;
    /** A term can double with each instruction, and comparing two takes as long as they are. */
    private static final int LARGEST_TERM = 200;

    private final Flow flow;
    private final TermInterpreter.Findings findings = new TermInterpreter.Findings();
    private final BitSet visited = new BitSet();

    Walker(Flow flow) {
        this.flow = flow;
    }

    TermInterpreter.Findings findings() {
        return findings;
    }

    boolean hasVisited(int at) {
        return visited.get(at);
    }

    /** Returns a trace for each way from the start to an instruction at which it ends. */
    List<Trace> walk(Trace start, Predicate<Trace> ends) {
        List<Trace> ended = new ArrayList<>();
        Deque<Trace> open = new ArrayDeque<>(List.of(start.restart()));
        for (int steps = 0; !open.isEmpty(); steps++) {
            Trace trace = open.element();
            if (steps > MOST_STEPS || open.size() + ended.size() > MOST_TRACES) {
                throw flow.refusal(trace.at, "is in an inner loop, or among too many branches");
            } else if (ends.test(trace)) {
                ended.add(open.remove());
            } else {
                step(trace, open);
            }
        }
        return ended;
    }

    private void step(Trace trace, Deque<Trace> open) {
        AbstractInsnNode instruction = flow.instruction(trace.at);
        int opcode = instruction.getOpcode();
        visited.set(trace.at);
        if (instruction instanceof JumpInsnNode jump) {
            jump(jump, trace, open);
            return;
        } else if (Flow.isReturn(opcode) || opcode == Opcodes.ATHROW) {
            throw leavesEarly(trace);
        } else if (opcode >= 0) {
            execute(instruction, trace);
        }
        trace.at++;
    }

    Unproved leavesEarly(Trace trace) {
        Optional<Integer> branch = trace.conditions.values().stream().reduce((earlier, later) -> later);
        return flow.refusal(branch.orElse(trace.at), "can leave the loop before the last value");
    }

    private void execute(AbstractInsnNode instruction, Trace trace) {
        try {
            trace.frame.execute(instruction, new TermInterpreter(flow, findings, trace));
        } catch (AnalyzerException e) {
            throw flow.refusal(trace.at, "has bytecode that cannot be followed (" + e.getMessage() + ")");
        }
        if (instruction instanceof VarInsnNode access && Flow.isStore(access.getOpcode())) {
            trace.writers.put(new Local(access.var), trace.at);
        } else if (instruction instanceof IincInsnNode increment) {
            trace.writers.put(new Local(increment.var), trace.at);
        }
        int[] parts = {0};
        if (trace.frame.getStackSize() > 0 && trace.top(0).mentions(part -> ++parts[0] > LARGEST_TERM)) {
            throw flow.refusal(trace.at, "computes too long a formula");
        }
    }

    private void jump(JumpInsnNode jump, Trace trace, Deque<Trace> open) {
        int opcode = jump.getOpcode();
        int target = flow.indexOf(jump.label);
        if (opcode == Opcodes.GOTO) {
            trace.at = target;
        } else if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
            Term object = trace.frame.pop();
            if (!(object instanceof Role || object instanceof Boxed)) {
                throw flow.refusal(trace.at, "tests inside the loop for a null that an earlier key may have left");
            }
            trace.at = (object == Role.NULL) == (opcode == Opcodes.IFNULL) ? target : trace.at + 1;
        } else if (opcode <= Opcodes.IF_ICMPLE) {
            Term last = trace.frame.pop();
            List<Term> operands = opcode >= Opcodes.IF_ICMPEQ ? List.of(trace.frame.pop(), last) : List.of(last);
            branch(Condition.of(opcode, operands), target, trace, open);
        } else {
            throw flow.refusal(trace.at, "compares objects inside the loop");
        }
    }

    private static void branch(Condition condition, int target, Trace trace, Deque<Trace> open) {
        if (condition.left() instanceof Constant left
                && left.number() instanceof Integer leftNumber
                && condition.right() instanceof Constant right) {
            trace.at = condition.holdsFor(leftNumber, right.number().intValue()) ? target : trace.at + 1;
            return;
        }
        Trace taken = trace.fork();
        taken.conditions.put(condition, trace.at);
        taken.at = target;
        open.add(taken);
        trace.conditions.put(condition.negated(), trace.at);
        trace.at++;
    }
}
