package io.millrace.speculative;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** Times decisions over 100,000 running tasks, for {@code bin/benchmark speculation}. */
public final class DecisionBenchmark {
    private static final int ROUNDS = 21;

    private DecisionBenchmark() {}

    /** One in a hundred is slow. */
    static Scene largeJob() {
        Random random = new Random(1);
        return new Scene(12).add(100_000, map -> {
            map.node = "node-" + map.task % 1000;
            map.size = 0.7 + random.nextDouble();
            map.slowdown = random.nextInt(100) == 0 ? 10 : 0.8 + 0.4 * random.nextDouble();
        });
    }

    public static void main(String[] args) {
        Observations job = largeJob().observe();
        double[] millis = new double[ROUNDS];
        double[] cpuMillis = new double[ROUNDS];
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int copies = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            long cpuStart = threads.getCurrentThreadCpuTime();
            copies = CopyPolicy.decide(job, Simulation.RULES).size();
            millis[round] = (System.nanoTime() - start) / 1e6;
            cpuMillis[round] = (threads.getCurrentThreadCpuTime() - cpuStart) / 1e6;
        }
        double first = cpuMillis[0];
        Arrays.sort(cpuMillis);
        Arrays.sort(millis);
        System.out.printf(
                Locale.ROOT,
                "A decision over 100,000 running tasks, for %d copies: median %.0f ms, of which %.0f ms on the CPU; the first took %.0f ms of CPU%n%n",
                copies,
                millis[ROUNDS / 2],
                cpuMillis[ROUNDS / 2],
                first);
    }
}
