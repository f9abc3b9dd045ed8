package io.millrace.speculative;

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
        int copies = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            copies = CopyPolicy.decide(job, Simulation.RULES).size();
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        double first = millis[0];
        Arrays.sort(millis);
        System.out.printf(
                Locale.ROOT,
                "A decision over 100,000 running tasks, for %d copies: median %.0f ms of %d, the first %.0f ms%n%n",
                copies,
                millis[ROUNDS / 2],
                ROUNDS,
                first);
    }
}
