package io.millrace.benchmarks.codecs;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/** Runs pieces of work in turns, so that a busy machine slows all alike, and keeps each one's least CPU time. */
final class CpuRace {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int MIN_ROUNDS = 2;
    private static final double BUDGET_SECONDS = 2.5;

    interface Work {
        void run() throws IOException;
    }

    private CpuRace() {}

    static double[] seconds(Work... contenders) throws IOException {
        double[] best = new double[contenders.length];
        Arrays.fill(best, Double.MAX_VALUE);
        double deadline = now() + BUDGET_SECONDS;
        for (int round = 0; round < MIN_ROUNDS || now() < deadline; round++) {
            for (int i = 0; i < contenders.length; i++) {
                double start = now();
                contenders[i].run();
                best[i] = Math.min(best[i], now() - start);
            }
        }
        return best;
    }

    private static double now() {
        return THREADS.getCurrentThreadCpuTime() / 1e9;
    }
}
