package io.millrace.speculative;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/**
 * What is usual among peers in one phase. Every figure is a median, and 0 where no peer gives one.
 *
 * @param slowFactor how many times slower than the median is beyond their spread
 * @param watchedSeconds how long they have been in the phase, or were
 * @param wholeSeconds the phase's length, among those that finished it
 */
record Norm(
        double bytesPerSecond,
        double stepsPerSecond,
        double slowFactor,
        double silenceSeconds,
        double watchedSeconds,
        double wholeSeconds) {
    static final Norm NONE = of(List.of());

    private static final double LEAST_FACTOR = 2;
    private static final double FACTOR_FOR_FEW = 3;
    private static final double MOST_FACTOR = 8;
    private static final int FEW = 3;

    /** Three standard deviations of a normal distribution, in median absolute deviations. */
    private static final double OUTLIER_DEVIATIONS = 3 * 1.4826;

    /** One peer's speed, and whether it has the phase behind it. */
    record Sample(int task, Speed speed, boolean whole) {}

    static Norm of(List<Sample> samples) {
        double[] rates = positive(samples, sample -> sample.speed().bytesPerSecond());
        double rate = median(rates);
        // Rates differ by factors, so their spread is taken of logarithms.
        for (int peer = 0; peer < rates.length; peer++) {
            rates[peer] = Math.abs(Math.log(rates[peer] / rate));
        }
        double least = rates.length < FEW ? FACTOR_FOR_FEW : LEAST_FACTOR;
        return new Norm(
                rate,
                median(positive(samples, sample -> sample.speed().stepsPerSecond())),
                Math.max(least, Math.min(MOST_FACTOR, Math.exp(OUTLIER_DEVIATIONS * median(rates)))),
                median(positive(samples, sample -> sample.speed().silenceSeconds())),
                median(positive(samples, sample -> sample.speed().seconds())),
                median(positive(
                        samples, sample -> sample.whole() ? sample.speed().seconds() : 0)));
    }

    /** How long the usual peer would take over this input, or 0. */
    double secondsFor(double bytes) {
        return bytesPerSecond > 0 ? bytes / bytesPerSecond : 0;
    }

    /**
     * How many times slower than usual this is. It must be slow by both measures: bytes alone would blame a task whose
     * input is denser or joins to more rows, and records alone one whose records are large.
     */
    double slowdown(double byBytes, Speed speed) {
        return stepsPerSecond > 0 ? Math.min(byBytes, stepsPerSecond / speed.stepsPerSecond()) : byBytes;
    }

    private static double[] positive(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        double[] values = new double[samples.size()];
        int count = 0;
        for (Sample sample : samples) {
            double value = figure.applyAsDouble(sample);
            if (value > 0) {
                values[count++] = value;
            }
        }
        return Arrays.copyOf(values, count);
    }

    private static double median(double[] values) {
        return values.length == 0 ? 0 : new Percentile(50).evaluate(values);
    }
}
