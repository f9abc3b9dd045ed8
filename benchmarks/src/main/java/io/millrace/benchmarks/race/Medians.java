package io.millrace.benchmarks.race;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** The figure that stands for several runs. */
public final class Medians {
    private Medians() {}

    /** NaN without runs. */
    public static <T> double of(List<T> runs, ToDoubleFunction<T> figure) {
        return of(runs.stream().mapToDouble(figure).toArray());
    }

    public static double of(double[] figures) {
        return new Median().evaluate(figures);
    }
}
