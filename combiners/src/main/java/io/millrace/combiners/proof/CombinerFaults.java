package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Operation;
import io.millrace.combiners.proof.Term.Unknown;
import io.millrace.combiners.proof.Trace.Variable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** Finds code that cannot be right in a combiner, which Hadoop may run on any part of a key's values, or again, or never. */
public final class CombinerFaults {
    private static final String COUNT = "count";

    private final Flow flow;
    private final List<Term> sums;
    /** From the loop's exit to the first output, or to the end if there is none. */
    private final List<Trace> endings;

    private CombinerFaults(Flow flow) {
        this.flow = flow;
        ValueLoop loop = new ValueLoop(flow);
        Induction induction = new Induction(flow, loop);
        sums = induction.sums();
        Trace after = loop.leave(induction.steady());
        for (Variable counter : induction.counters()) {
            Term before = after.get(counter);
            after.set(
                    counter,
                    before instanceof Boxed boxed
                            ? new Boxed(
                                    boxed.box(),
                                    new Unknown(COUNT, boxed.number().getSize()))
                            : new Unknown(COUNT, before.getSize()));
        }
        endings = loop.walker()
                .walk(
                        after,
                        trace -> writes(trace)
                                || Flow.isReturn(flow.instruction(trace.at).getOpcode()));
    }

    /** Empty says only that no fault was proved. */
    public static Optional<String> find(ClassLoader loader, String className) {
        try {
            Flow flow = ReducerProof.flowOf(new ReducerClass(loader, className));
            return ReducerProof.readsValues(flow) ? new CombinerFaults(flow).find() : Optional.empty();
        } catch (RuntimeException cannotBeFollowed) {
            return Optional.empty();
        }
    }

    private boolean writes(Trace trace) {
        return Escapes.isOutput(flow.instruction(trace.at));
    }

    private Optional<String> find() {
        return endings.stream()
                .flatMap(trace -> (writes(trace) ? faultInOutput(trace) : faultInSilence(trace)).stream())
                .findFirst();
    }

    private Optional<String> faultInOutput(Trace trace) {
        if (!(trace.top(0) instanceof Holder holder)) {
            return Optional.empty();
        }
        Term written = trace.get(TermInterpreter.contentOf(holder));
        String fault = null;
        if (written.mentions(part -> part instanceof Operation quotient
                && quotient.isArithmetic(Opcodes.IDIV)
                && quotient.left().mentions(sums::contains)
                && isCount(quotient.right()))) {
            fault = "a mean, and a mean of means is not the mean";
        } else if (isCount(written)) {
            fault = "the number of values, and a second pass would count those counts";
        } else if (written instanceof Operation changed && changesSum(changed)) {
            fault = "a sum after changing it by a constant, which every pass would do again";
        }
        return Optional.ofNullable(fault).map(what -> flow.place(trace.at) + " writes " + what);
    }

    private static boolean isCount(Term term) {
        if (term instanceof Operation converted
                && converted.opcode() >= Opcodes.I2L
                && converted.opcode() <= Opcodes.I2S) {
            return isCount(converted.left());
        }
        return term instanceof Unknown unknown && unknown.name().equals(COUNT);
    }

    private boolean changesSum(Operation operation) {
        boolean adds = operation.isArithmetic(Opcodes.IADD) || operation.isArithmetic(Opcodes.ISUB);
        boolean scales = operation.isArithmetic(Opcodes.IMUL) || operation.isArithmetic(Opcodes.IDIV);
        return (adds || scales)
                && operation.operands().stream().anyMatch(sums::contains)
                && operation.operands().stream()
                        .anyMatch(operand -> operand instanceof Constant constant
                                && constant.number().doubleValue() != (adds ? 0 : 1));
    }

    /** Dropping a sum of 0 loses nothing, and a test against 0 is a usual way to write that. */
    private Optional<String> faultInSilence(Trace trace) {
        return trace.conditions.entrySet().stream()
                .filter(branch ->
                        Stream.of(branch.getKey().left(), branch.getKey().right())
                                        .anyMatch(sums::contains)
                                && !branch.getKey()
                                        .mentions(part -> part instanceof Constant constant
                                                && constant.number().doubleValue() == 0))
                .filter(branch -> endings.stream().anyMatch(this::writes))
                .map(branch -> flow.place(branch.getValue()) + " drops some sums, which in a combiner are only partial")
                .findFirst();
    }
}
