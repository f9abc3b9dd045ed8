package io.millrace.combiners.proof;

import io.millrace.combiners.proof.ClassFiles.Field;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Unknown;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.Frame;

/** One way through a stretch of code, with the state that it has led to. */
final class Trace {
    /** A place that holds a {@link Term}. */
    sealed interface Variable {}

    record Local(int index) implements Variable {}

    record Stacked(int index) implements Variable {}

    /** A field of the reducer. */
    record Member(Field field) implements Variable {}

    /** The number in a Writable. */
    record Content(Holder holder, int size) implements Variable {}

    final Frame<Term> frame;
    final Map<Variable, Term> heap = new LinkedHashMap<>();
    /** The branches that depended on something unknown, with their instructions. */
    final Map<Condition, Integer> conditions = new LinkedHashMap<>();
    /** The instruction that last wrote each variable. */
    final Map<Variable, Integer> writers = new HashMap<>();

    int at;
    boolean tookValue;

    private final ReducerClass reducer;

    private Trace(ReducerClass reducer, Frame<Term> frame, int at) {
        this.reducer = reducer;
        this.frame = frame;
        this.at = at;
    }

    static Trace arrivingAt(Flow flow, int poll) {
        Frame<Fact> facts = flow.onFirstArrival(poll);
        Frame<Term> frame = new Frame<>(facts.getLocals(), facts.getMaxStackSize());
        for (int index = 0; index < facts.getLocals(); index++) {
            frame.setLocal(index, term(facts.getLocal(index), new Local(index)));
        }
        for (int index = 0; index < facts.getStackSize(); index++) {
            frame.push(term(facts.getStack(index), new Stacked(index)));
        }
        return new Trace(flow.reducer(), frame, poll);
    }

    private static Term term(Fact fact, Variable variable) {
        Term known = fact.known();
        // Two Writables of one origin need not be one object.
        if (known instanceof Holder holder) {
            return new Holder(holder.type(), variable);
        }
        return known == null ? new Unknown(variable, fact.size()) : known;
    }

    /** The same state, without its past. */
    Trace restart() {
        Trace copy = new Trace(reducer, new Frame<>(frame), at);
        copy.heap.putAll(heap);
        return copy;
    }

    Trace fork() {
        Trace copy = restart();
        copy.conditions.putAll(conditions);
        copy.writers.putAll(writers);
        copy.tookValue = tookValue;
        return copy;
    }

    Term top(int depth) {
        return frame.getStack(frame.getStackSize() - 1 - depth);
    }

    Term get(Variable variable) {
        if (variable instanceof Local local) {
            return frame.getLocal(local.index());
        } else if (variable instanceof Stacked stacked) {
            return frame.getStack(stacked.index());
        }
        Term written = heap.get(variable);
        if (written != null) {
            return written;
        } else if (variable instanceof Member member) {
            Optional<Holder> holder = reducer.holderIn(member.field());
            return holder.isPresent()
                    ? holder.get()
                    : new Unknown(
                            variable, Type.getType(member.field().descriptor()).getSize());
        }
        return new Unknown(variable, ((Content) variable).size());
    }

    void set(Variable variable, Term term) {
        if (variable instanceof Local local) {
            frame.setLocal(local.index(), term);
        } else if (variable instanceof Stacked stacked) {
            frame.setStack(stacked.index(), term);
        } else {
            heap.put(variable, term);
        }
        writers.put(variable, at);
    }
}
