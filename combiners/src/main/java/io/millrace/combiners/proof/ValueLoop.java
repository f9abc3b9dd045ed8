package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Operation;
import io.millrace.combiners.proof.Trace.Local;
import io.millrace.combiners.proof.Trace.Stacked;
import io.millrace.combiners.proof.Trace.Variable;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * The one loop that reads all the values. A turn starts at a poll of the iterator, takes one value, and ends at the head:
 * the {@code hasNext} that decides between another turn and the exit.
 */
final class ValueLoop {
    private final Flow flow;
    private final Walker walker;
    private final BitSet polls;
    private final Trace start;
    private final List<Trace> firstTurn;
    private final int head;
    private final int exit;

    /** There must be a call of {@code next}. */
    ValueLoop(Flow flow) {
        this.flow = flow;
        walker = new Walker(flow);
        polls = flow.polls();
        BitSet entries = flow.following(0, polls::get);
        entries.and(polls);
        if (entries.cardinality() > 1) {
            throw flow.refusal(entries.length() - 1, "starts a second loop over the values");
        }
        start = Trace.arrivingAt(flow, entries.nextSetBit(0));
        firstTurn = walkTurn(start);
        head = firstTurn.get(0).at;
        requireEndAtHead(firstTurn);
        if (!(flow.instruction(head + 1) instanceof JumpInsnNode test)
                || (test.getOpcode() != Opcodes.IFEQ && test.getOpcode() != Opcodes.IFNE)) {
            throw flow.refusal(head, "uses hasNext() for more than ending the loop");
        }
        exit = test.getOpcode() == Opcodes.IFEQ ? flow.indexOf(test.label) : head + 2;
        BitSet later = flow.following(exit, at -> false);
        later.and(polls);
        if (!later.isEmpty()) {
            throw flow.refusal(later.length() - 1, "goes to the values again after hasNext() was false");
        }
    }

    Walker walker() {
        return walker;
    }

    /** The state before the first value. */
    Trace start() {
        return start;
    }

    List<Trace> firstTurn() {
        return firstTurn;
    }

    /** A later turn, from a state at the head. */
    List<Trace> turn(Trace from) {
        List<Trace> traces = walkTurn(from);
        requireEndAtHead(traces);
        return traces;
    }

    private List<Trace> walkTurn(Trace from) {
        BitSet beforePoll = flow.leadingTo(polls);
        return walker.walk(from, trace -> {
            if (!beforePoll.get(trace.at)) {
                throw polls.stream().noneMatch(at -> flow.callsIterator(at, "hasNext"))
                        ? flow.refusal(from.at, "takes values by their position, and leaves the rest")
                        : walker.leavesEarly(trace);
            }
            return trace.tookValue && flow.callsIterator(trace.at, "hasNext");
        });
    }

    private void requireEndAtHead(List<Trace> traces) {
        for (Trace trace : traces) {
            if (trace.at != head) {
                throw flow.refusal(trace.at, "asks for further values in a second place");
            }
        }
    }

    /** A state at the head, as it leaves the loop. */
    Trace leave(Trace atHead) {
        Trace after = atHead.restart();
        after.frame.pop();
        after.at = exit;
        return after;
    }

    /** What can run while values remain. */
    BitSet early() {
        BitSet early = flow.following(0, polls::get);
        early.or(flow.leadingTo(polls));
        return early;
    }

    /** All that these traces, which stand at the head, can hand on to later code. */
    Set<Variable> variables(List<Trace> traces) {
        Set<Variable> variables = new LinkedHashSet<>();
        Frame<Term> frame = traces.get(0).frame;
        IntStream.range(0, frame.getLocals())
                .filter(local -> flow.isLive(local, head))
                .forEach(local -> variables.add(new Local(local)));
        IntStream.range(0, frame.getStackSize()).forEach(index -> variables.add(new Stacked(index)));
        traces.forEach(trace -> variables.addAll(trace.heap.keySet()));
        return variables;
    }

    /** The instruction that wrote a variable, for a reason. */
    int writer(Variable variable, List<Trace> traces) {
        return traces.stream()
                .flatMap(trace -> Stream.ofNullable(trace.writers.get(variable)))
                .findFirst()
                .orElse(head);
    }

    /** Whether a turn from {@code before} always adds a constant to the variable. */
    static boolean counts(Variable variable, Trace before, List<Trace> turn) {
        return turn.stream().allMatch(trace -> isIncrement(trace.get(variable), before.get(variable)));
    }

    static boolean isIncrement(Term after, Term before) {
        if (after instanceof Boxed boxed) {
            return isIncrement(boxed.number(), Boxed.numberIn(before, boxed.box()));
        }
        return after instanceof Operation sum
                && sum.isArithmetic(Opcodes.IADD)
                && sum.operands().contains(before)
                && sum.operands().stream()
                        .anyMatch(operand -> operand instanceof Constant step
                                && step.number().doubleValue() != 0);
    }
}
