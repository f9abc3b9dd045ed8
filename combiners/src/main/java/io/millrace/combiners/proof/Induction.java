package io.millrace.combiners.proof;

import io.millrace.combiners.fold.FoldOperator;
import io.millrace.combiners.fold.ValueKind;
import io.millrace.combiners.proof.ClassFiles.Field;
import io.millrace.combiners.proof.Step.Outcome;
import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Element;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Operation;
import io.millrace.combiners.proof.Term.Role;
import io.millrace.combiners.proof.Term.Unknown;
import io.millrace.combiners.proof.Trace.Content;
import io.millrace.combiners.proof.Trace.Member;
import io.millrace.combiners.proof.Trace.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Proves that the state after the loop depends on the values only through one fold.
 *
 * <p>After the first turn, one variable depends on the value. With any number in that accumulator, a further turn must
 * apply a {@link Step} to it and change nothing else. The first turn must apply the same step to the initial number, or
 * else start from the value.
 */
final class Induction {
    private final Flow flow;
    private final ValueLoop loop;
    private final List<Trace> first;
    /** The state at the head after any number of values. */
    private final Trace steady;

    private final List<Trace> later;
    private final Map<Variable, Accumulator> accumulators = new LinkedHashMap<>();

    /** @param box the class that the number is boxed in */
    private record Accumulator(
            Variable variable, Term symbol, @Nullable String box) {
        Term numberIn(Trace trace) {
            return box == null ? trace.get(variable) : Boxed.numberIn(trace.get(variable), box);
        }

        List<Outcome> outcomes(List<Trace> traces) {
            return traces.stream()
                    .map(trace -> new Outcome(trace.conditions.keySet(), numberIn(trace)))
                    .toList();
        }
    }

    Induction(Flow flow, ValueLoop loop) {
        this.flow = flow;
        this.loop = loop;
        first = loop.firstTurn();
        steady = first.get(0).restart();
        for (Variable variable : loop.variables(first)) {
            Set<Term> terms = first.stream().map(trace -> trace.get(variable)).collect(Collectors.toSet());
            if (terms.contains(Role.VALUE)) {
                throw flow.refusal(loop.writer(variable, first), "keeps a value's object, which Hadoop overwrites");
            } else if (terms.size() > 1 || terms.iterator().next().dependsOnValue()) {
                generalise(variable, terms);
            }
        }
        later = loop.turn(steady);
    }

    private void generalise(Variable variable, Set<Term> terms) {
        Boxed boxed = terms.stream()
                .filter(Boxed.class::isInstance)
                .map(Boxed.class::cast)
                .findFirst()
                .orElse(null);
        Term example = boxed == null ? terms.iterator().next() : boxed.number();
        Term symbol = new Unknown(List.of("accumulator", variable), example.getSize());
        accumulators.put(variable, new Accumulator(variable, symbol, boxed == null ? null : boxed.box()));
        steady.set(variable, boxed == null ? symbol : new Boxed(boxed.box(), symbol));
    }

    Trace steady() {
        return steady;
    }

    /** The variables that go up by a constant with every value. */
    List<Variable> counters() {
        return loop.variables(later).stream()
                .filter(variable -> ValueLoop.counts(variable, steady, later))
                .toList();
    }

    /** What stands in {@link #steady} for each variable that sums the values. */
    List<Term> sums() {
        return accumulators.values().stream()
                .filter(accumulator -> step(accumulator)
                        .filter(step -> step.operator() == FoldOperator.SUM)
                        .isPresent())
                .map(Accumulator::symbol)
                .toList();
    }

    ValueKind kind() {
        String type = loop.walker().findings().valueClass;
        return type == null ? ValueKind.UNREAD : Writables.number(type).orElse(ValueKind.UNREAD);
    }

    private Optional<Step> step(Accumulator accumulator) {
        return Step.of(accumulator.outcomes(later), accumulator.symbol(), kind());
    }

    /** Empty if the loop learns nothing from the values. */
    Optional<Step> prove() {
        requireNothingElseChanges();
        Optional<Step> proved = Optional.empty();
        for (Accumulator accumulator : accumulators.values()) {
            Step step = step(accumulator).orElseThrow(() -> whyNoFold(accumulator));
            if (proved.isPresent()) {
                throw refusal(accumulator.variable(), "is a second fold, and one value cannot carry two results");
            }
            requireFirstTurnAgrees(accumulator, step);
            proved = Optional.of(step);
        }
        Unproved hazard = loop.walker().findings().hazard;
        if (hazard != null) {
            throw hazard;
        }
        return proved;
    }

    /** Where the fold is, once it is proved. */
    String place() {
        return flow.place(loop.writer(accumulators.keySet().iterator().next(), later));
    }

    private void requireNothingElseChanges() {
        for (Variable variable : loop.variables(later)) {
            for (Trace trace : later) {
                Term before = steady.get(variable);
                Term after = trace.get(variable);
                if (accumulators.containsKey(variable) || after.equals(before)) {
                    continue;
                } else if (ValueLoop.isIncrement(after, before)) {
                    throw refusal(variable, "counts the values");
                }
                throw refusal(
                        variable,
                        after.dependsOnValue()
                                ? "skips the first value, or treats it unlike the others"
                                : "changes a variable with each value, and so depends on their number");
            }
        }
    }

    private void requireFirstTurnAgrees(Accumulator accumulator, Step step) {
        List<Outcome> outcomes = accumulator.outcomes(first);
        if (!step.narrows() && outcomes.equals(List.of(new Outcome(Set.of(), step.operand())))) {
            return;
        }
        Variable variable = accumulator.variable();
        Term initial = null;
        for (Term start : starts(accumulator, outcomes)) {
            Trace fromStart = steady.restart();
            fromStart.set(variable, start);
            if (outcomes.equals(accumulator.outcomes(loop.turn(fromStart)))) {
                initial = accumulator.numberIn(fromStart);
            }
        }
        if (initial == null) {
            throw flow.refusal(loop.writer(variable, first), "treats the first value unlike the others");
        }
        if (kind() == ValueKind.BOOLEAN
                && !initial.equals(Constant.ZERO)
                && !initial.equals(Constant.ONE)
                && !(variable instanceof Member member
                        && member.field().descriptor().equals("Z"))) {
            throw refusal(variable, "folds into a variable that does not start as true or false");
        }
        Field field = fieldOf(variable);
        if (field != null && loop.early().stream().noneMatch(at -> resets(at, field))) {
            throw refusal(
                    variable, "carries " + field.name() + " over from the previous key; reset it before the loop");
        }
    }

    /**
     * What the first turn may have applied the step to. The step is proved for numbers alone, so a box that starts as null
     * must act as if it held one of the turn's constants.
     */
    private Set<Term> starts(Accumulator accumulator, List<Outcome> outcomes) {
        Term start = loop.start().get(accumulator.variable());
        String box = accumulator.box();
        if (box == null || start != Role.NULL) {
            return Set.of(start);
        }
        return outcomes.stream()
                .flatMap(outcome -> outcome.result().constants())
                .map(constant -> new Boxed(box, constant))
                .collect(Collectors.toSet());
    }

    private static @Nullable Field fieldOf(Variable variable) {
        if (variable instanceof Content content && content.holder().origin() instanceof Field field) {
            return field;
        }
        return variable instanceof Member member ? member.field() : null;
    }

    private boolean resets(int at, Field field) {
        if (loop.walker().hasVisited(at) || flow.operands(at).size() != 2) {
            return false;
        } else if (flow.instruction(at) instanceof FieldInsnNode store) {
            return flow.reducer().field(store).equals(field);
        }
        return flow.instruction(at) instanceof MethodInsnNode call
                && call.name.equals("set")
                && flow.operands(at).get(0).known() instanceof Holder holder
                && holder.origin().equals(field);
    }

    private Unproved whyNoFold(Accumulator accumulator) {
        Variable variable = accumulator.variable();
        List<Outcome> outcomes = accumulator.outcomes(later);
        Predicate<Term> isOwn = accumulator.symbol()::equals;
        if (outcomes.stream().anyMatch(outcome -> ValueLoop.isIncrement(outcome.result(), accumulator.symbol()))) {
            return refusal(variable, "counts some of the values");
        } else if (outcomes.stream().allMatch(outcome -> isOwn.test(outcome.result()))) {
            return flow.refusal(loop.writer(variable, first), "keeps the first value");
        } else if (outcomes.size() > 1) {
            int branch = later.get(0).conditions.values().iterator().next();
            return flow.refusal(branch, "filters the values, or chooses among them by more than their order");
        } else if (!outcomes.get(0).result().mentions(isOwn)) {
            return refusal(variable, "keeps the last value");
        } else if (outcomes.get(0).result() instanceof Operation sum
                && sum.opcode() == Opcodes.DADD
                && sum.operands().contains(new Operation(Opcodes.F2D, List.of(new Element(1)), 2))) {
            return refusal(variable, "sums floats in a double, whose precision a FloatWritable cannot carry");
        }
        return refusal(variable, "transforms the values, or is no integer sum, product, min, max, and, or or xor");
    }

    private Unproved refusal(Variable variable, String what) {
        return flow.refusal(loop.writer(variable, later), what);
    }
}
