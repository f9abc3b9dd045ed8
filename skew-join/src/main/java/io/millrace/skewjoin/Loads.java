package io.millrace.skewjoin;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The work that each reducer should get. */
public record Loads(List<Double> ofReducer) {
    public Loads {
        ofReducer = List.copyOf(ofReducer);
    }

    static Loads of(int reducers, int[] reducerOfBucket, double[] costOfBucket) {
        double[] loads = new double[reducers];
        for (int bucket = 0; bucket < costOfBucket.length; bucket++) {
            loads[reducerOfBucket[bucket]] += costOfBucket[bucket];
        }
        return new Loads(Arrays.stream(loads).boxed().toList());
    }

    /** The largest load. */
    public double busiest() {
        return Collections.max(ofReducer);
    }

    /** The sum of the loads. */
    public double total() {
        return ofReducer.stream().mapToDouble(Double::doubleValue).sum();
    }

    /** The largest load over the mean: 1 when they are even. */
    public double busiestOverMean() {
        return busiest() == 0 ? 1 : busiest() * ofReducer.size() / total();
    }

    /** The same proportions, adding up to this total. */
    public Loads scaledTo(double newTotal) {
        double factor = busiest() == 0 ? 0 : newTotal / total();
        return new Loads(ofReducer.stream().map(load -> load * factor).toList());
    }
}
