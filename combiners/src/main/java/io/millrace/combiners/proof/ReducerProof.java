package io.millrace.combiners.proof;

import io.millrace.combiners.fold.FoldOperator;
import io.millrace.combiners.fold.ValueFold;
import io.millrace.combiners.fold.ValueKind;
import java.util.Optional;

/** Decides from a reducer's bytecode whether its values can be folded before they reach it. */
public final class ReducerProof {
    private ReducerProof() {}

    /**
     * The verdict holds for jobs that pass {@link JobProof}'s checks of keys, comparators and counters.
     *
     * @param loader gives the class files, and is never asked to load a class
     */
    public static Verdict of(ClassLoader loader, String className, Rounding rounding) {
        try {
            ReducerClass reducer = new ReducerClass(loader, className);
            // Most reducers fail here, before their libraries are read. What those hold can only undo a proof.
            prove(flowOf(reducer), rounding);
            reducer.readReachableCode();
            return prove(flowOf(reducer), rounding);
        } catch (Unproved e) {
            return Verdict.refused(e.reason());
        } catch (RuntimeException e) {
            // A damaged class file can upset ASM in many ways, and the job must run all the same.
            return Verdict.refused("its bytecode cannot be followed (" + e + ")");
        }
    }

    static Flow flowOf(ReducerClass reducer) {
        Flow flow = FlatMethod.flowOf(reducer);
        new Escapes(flow).checkValues();
        return flow;
    }

    static boolean readsValues(Flow flow) {
        return flow.polls().stream().anyMatch(at -> flow.callsIterator(at, "next"));
    }

    private static Verdict prove(Flow flow, Rounding rounding) {
        if (!readsValues(flow)) {
            new Escapes(flow).checkKey(flow.following(0, at -> false));
            return ignoresValues(Optional.empty());
        }
        ValueLoop loop = new ValueLoop(flow);
        Induction induction = new Induction(flow, loop);
        Step step = induction.prove().orElse(null);
        new Escapes(flow).checkKey(loop.early());
        Optional<String> valueClass =
                Optional.ofNullable(loop.walker().findings().valueClass).map(name -> name.replace('/', '.'));
        if (step == null) {
            return ignoresValues(valueClass);
        } else if (step.rounds() && rounding == Rounding.EXACT) {
            throw new Unproved(induction.place() + " is a floating-point sum, whose last bits would change;"
                    + " a profile with \"combiner: floating-point\" allows that");
        }
        ValueKind kind = induction.kind();
        return new Verdict(
                Optional.of(new ValueFold(step.operator(), kind)),
                valueClass,
                induction.place() + " takes the " + step.operator().noun() + " of the "
                        + kind.type().getSimpleName() + " values, and nothing else depends on them");
    }

    private static Verdict ignoresValues(Optional<String> valueClass) {
        return new Verdict(
                Optional.of(new ValueFold(FoldOperator.ANY, ValueKind.UNREAD)),
                valueClass,
                "it ignores its values, so one for each key is enough");
    }
}
