package io.millrace.tuning.merge;

import java.io.IOException;
import java.util.List;

/** Plans the merges that come before the last one. */
public final class MergePasses {
    /** Merges sorted runs into one. */
    @FunctionalInterface
    public interface Pass<R> {
        R merge(List<R> neighbours) throws IOException;
    }

    private MergePasses() {}

    /**
     * Replaces runs by their merges until at most {@code width} are left. Only neighbours merge, which keeps ties in
     * order, and no more of them than must.
     */
    public static <R> void narrow(List<R> runs, int width, Pass<R> pass) throws IOException {
        for (int first = 0; runs.size() > width; first++) {
            int count = Math.min(width, runs.size() - width + 1);
            if (first + count > runs.size()) {
                first = 0;
            }
            List<R> neighbours = runs.subList(first, first + count);
            R merged = pass.merge(neighbours);
            neighbours.clear();
            runs.add(first, merged);
        }
    }
}
