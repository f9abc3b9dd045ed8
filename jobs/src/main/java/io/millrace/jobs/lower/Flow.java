package io.millrace.jobs.lower;

import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.Step;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage in the making. Steps are added at its end for as long as they can share its tasks.
 *
 * @param shuffledBytes an estimate of what all its maps send to the shuffle
 * @param broadcastBytes the heap that its broadcast tables take
 * @param estimate of the rows at its end
 */
record Flow(
        String name,
        List<Input> inputs,
        @Nullable Shuffle shuffle,
        List<Step> reduceSteps,
        double shuffledBytes,
        long broadcastBytes,
        Estimate estimate) {

    record Input(Source source, List<Step> steps) {}

    static Flow reading(Source source, Estimate estimate) {
        return new Flow("", List.of(new Input(source, List.of())), null, List.of(), 0, 0, estimate);
    }

    /** Shuffles the rows of flows that are still on the map side. */
    static Flow shuffling(List<Flow> sides, Shuffle shuffle, Estimate result) {
        return new Flow(
                sides.get(0).name,
                sides.stream().map(Flow::onlyInput).toList(),
                shuffle,
                List.of(),
                sides.stream().mapToDouble(side -> side.estimate.bytes()).sum(),
                sides.stream().mapToLong(Flow::broadcastBytes).sum(),
                result);
    }

    Input onlyInput() {
        return inputs.get(0);
    }

    Flow then(Step step, Estimate after) {
        if (shuffle != null) {
            return new Flow(name, inputs, shuffle, append(reduceSteps, step), shuffledBytes, broadcastBytes, after);
        }
        Input input = new Input(onlyInput().source(), append(onlyInput().steps(), step));
        return new Flow(name, List.of(input), null, reduceSteps, shuffledBytes, broadcastBytes, after);
    }

    /** Adds an operator to the stage's name. */
    Flow named(String operator) {
        String newName = name.isEmpty() ? operator : name + " and " + operator;
        return new Flow(newName, inputs, shuffle, reduceSteps, shuffledBytes, broadcastBytes, estimate);
    }

    Flow holding(long tableBytes) {
        return new Flow(name, inputs, shuffle, reduceSteps, shuffledBytes, broadcastBytes + tableBytes, estimate);
    }

    Flow withRows(double rows) {
        return new Flow(name, inputs, shuffle, reduceSteps, shuffledBytes, broadcastBytes, estimate.withRows(rows));
    }

    long storedBytes() {
        return inputs.stream().mapToLong(input -> input.source().storedBytes()).sum();
    }

    private static List<Step> append(List<Step> steps, Step step) {
        return Stream.concat(steps.stream(), Stream.of(step)).toList();
    }
}
