package io.millrace.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Deals pieces of a scan out to tasks. */
public final class Shares {
    private Shares() {}

    /** Runs of neighbours, at most {@code count} and none empty, that are about equally much work. */
    public static <T> List<List<T>> deal(List<T> pieces, ToDoubleFunction<T> workOf, long count) {
        double workPerShare = pieces.stream().mapToDouble(workOf).sum() / count;
        List<List<T>> shares = new ArrayList<>();
        double passed = 0;
        long current = -1;
        for (T piece : pieces) {
            double work = workOf.applyAsDouble(piece);
            long share = (long) ((passed + work / 2) / workPerShare);
            if (share != current) {
                shares.add(new ArrayList<>());
                current = share;
            }
            shares.get(shares.size() - 1).add(piece);
            passed += work;
        }
        return shares;
    }
}
