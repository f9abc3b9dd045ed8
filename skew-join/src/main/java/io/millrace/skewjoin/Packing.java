package io.millrace.skewjoin;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Assigns buckets to reducers, always to the least loaded. */
final class Packing {
    private final int[] reducerOfBucket;
    private final double[] loads;
    private final PriorityQueue<Integer> leastLoaded;

    Packing(int reducers, int buckets) {
        double[] loadOfReducer = new double[reducers];
        reducerOfBucket = new int[buckets];
        loads = loadOfReducer;
        leastLoaded = new PriorityQueue<>(Comparator.comparingDouble((Integer reducer) -> loadOfReducer[reducer])
                .thenComparingInt(reducer -> reducer));
        for (int reducer = 0; reducer < reducers; reducer++) {
            leastLoaded.add(reducer);
        }
    }

    /** Gives each of a run of buckets a different reducer. */
    void placeApart(int firstBucket, int count, double costOfEach) {
        for (int bucket = firstBucket; bucket < firstBucket + count; bucket++) {
            reducerOfBucket[bucket] = leastLoaded.remove();
        }
        for (int bucket = firstBucket; bucket < firstBucket + count; bucket++) {
            loads[reducerOfBucket[bucket]] += costOfEach;
            leastLoaded.add(reducerOfBucket[bucket]);
        }
    }

    int[] reducerOfBucket() {
        return reducerOfBucket;
    }
}
