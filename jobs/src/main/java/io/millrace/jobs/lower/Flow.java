package io.millrace.jobs.lower;

import static java.util.Objects.requireNonNull;

import io.millrace.core.PlanFacts;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage in the making. Steps are added at its end for as long as they can share its tasks.
 *
 * @param inputs on the map side, several only for a union
 * @param broadcastBytes the heap that its broadcast tables take
 * @param mostPairs the most rows that one of its joins should give
 * @param estimate of the rows at its end
 */
record Flow(
        String name,
        List<Input> inputs,
        @Nullable Exchange exchange,
        List<Step> reduceSteps,
        long broadcastBytes,
        double mostPairs,
        Estimate estimate) {

    /** {@code side} is the input of the shuffle that its rows become. */
    record Input(Source source, List<Step> steps, int side) {}

    /**
     * A shuffle, and what is known of it.
     *
     * @param reason why it has so many reducers
     * @param bytes an estimate of what all the maps send
     */
    record Exchange(Shuffle shuffle, String reason, double bytes, PlanFacts.@Nullable KeyHistogram keys) {}

    static Flow reading(Source source, Estimate estimate) {
        return new Flow("", List.of(new Input(source, List.of(), 0)), null, List.of(), 0, 0, estimate);
    }

    /** Shuffles the rows of flows that are still on the map side. */
    static Flow shuffling(List<Flow> sides, Shuffle shuffle, String reason, Estimate result) {
        List<Input> inputs = new ArrayList<>();
        for (int side = 0; side < sides.size(); side++) {
            for (Input input : sides.get(side).inputs) {
                inputs.add(new Input(input.source(), input.steps(), side));
            }
        }
        double bytes = sides.stream().mapToDouble(side -> side.estimate.bytes()).sum();
        return new Flow(
                sides.get(0).name,
                inputs,
                new Exchange(shuffle, reason, bytes, null),
                List.of(),
                broadcastBytes(sides),
                mostPairs(sides),
                result);
    }

    /** The rows of flows that are still on the map side. */
    static Flow union(List<Flow> parts) {
        Flow largest = Collections.max(parts, Comparator.comparingDouble(part -> part.estimate.rows()));
        return new Flow(
                largest.name,
                parts.stream().flatMap(part -> part.inputs.stream()).toList(),
                null,
                List.of(),
                broadcastBytes(parts),
                mostPairs(parts),
                largest.estimate.withRows(
                        parts.stream().mapToDouble(part -> part.estimate.rows()).sum()));
    }

    static long broadcastBytes(List<Flow> flows) {
        return flows.stream().mapToLong(Flow::broadcastBytes).sum();
    }

    private static double mostPairs(List<Flow> flows) {
        return flows.stream().mapToDouble(Flow::mostPairs).max().orElse(0);
    }

    @Nullable
    Shuffle shuffle() {
        return exchange == null ? null : exchange.shuffle();
    }

    double shuffledBytes() {
        return exchange == null ? 0 : exchange.bytes();
    }

    /** Whether one task has all its rows. */
    boolean hasOneReducer() {
        return exchange != null && exchange.shuffle().reducers() == 1;
    }

    /** Whether it is on the map side, and no union. */
    boolean hasOneInput() {
        return exchange == null && inputs.size() == 1;
    }

    Input onlyInput() {
        return inputs.get(0);
    }

    boolean hasMapStep(Class<? extends Step> kind) {
        return inputs.stream().flatMap(input -> input.steps().stream()).anyMatch(kind::isInstance);
    }

    /** Whether reading its sources twice would parse text twice, and report each malformed record twice. */
    boolean readsText() {
        return inputs.stream()
                .anyMatch(input -> input.source() instanceof Source.OfTable table
                        && !table.scan().isCertain());
    }

    /** Whether it is being explained, and reads a stage that has therefore not run. */
    boolean readsEstimate() {
        return hasOneInput()
                && onlyInput().source() instanceof Source.OfStage stage
                && stage.result().isEstimate();
    }

    /** The earlier stage's result that it reads and does nothing with, if it is such a flow. */
    Optional<StageResult> result() {
        return hasOneInput() && onlyInput().steps().isEmpty() && onlyInput().source() instanceof Source.OfStage stage
                ? Optional.of(stage.result())
                : Optional.empty();
    }

    Flow then(Step step, Estimate after) {
        if (exchange != null) {
            return new Flow(name, inputs, exchange, append(reduceSteps, step), broadcastBytes, mostPairs, after);
        }
        List<Input> longer = inputs.stream()
                .map(input -> new Input(input.source(), append(input.steps(), step), input.side()))
                .toList();
        return new Flow(name, longer, null, reduceSteps, broadcastBytes, mostPairs, after);
    }

    /** Adds an operator to the stage's name. */
    Flow named(String operator) {
        String newName = name.isEmpty() ? operator : name.endsWith(operator) ? name : name + " and " + operator;
        return new Flow(newName, inputs, exchange, reduceSteps, broadcastBytes, mostPairs, estimate);
    }

    /** Notes that its last operator is a join. */
    Flow joined() {
        return new Flow(
                        name,
                        inputs,
                        exchange,
                        reduceSteps,
                        broadcastBytes,
                        Math.max(mostPairs, estimate.rows()),
                        estimate)
                .named("join");
    }

    Flow holding(long tableBytes) {
        return new Flow(name, inputs, exchange, reduceSteps, broadcastBytes + tableBytes, mostPairs, estimate);
    }

    Flow withRows(double rows) {
        return withEstimate(estimate.withRows(rows));
    }

    Flow withEstimate(Estimate better) {
        return new Flow(name, inputs, exchange, reduceSteps, broadcastBytes, mostPairs, better);
    }

    Flow withExchange(UnaryOperator<Exchange> change) {
        return new Flow(
                name, inputs, change.apply(requireNonNull(exchange)), reduceSteps, broadcastBytes, mostPairs, estimate);
    }

    long storedBytes() {
        return inputs.stream().mapToLong(input -> input.source().storedBytes()).sum();
    }

    private static List<Step> append(List<Step> steps, Step step) {
        return Stream.concat(steps.stream(), Stream.of(step)).toList();
    }
}
