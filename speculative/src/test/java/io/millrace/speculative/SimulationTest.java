package io.millrace.speculative;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** 1,000 nodes, with noise, pauses, cold starts, and tasks of up to ten times the bytes or six times the records. */
class SimulationTest {
    private static final Simulation.Faults FAULTS = new Simulation.Faults(0.02, 0.005);

    @Test
    void copiesEveryStallAndNoHealthyTaskWithinTheBudget() {
        Simulation with = new Simulation(1, FAULTS, Simulation.RULES, true).run();
        Simulation without = new Simulation(1, FAULTS, Simulation.RULES, false).run();

        assertInvariants(with);
        assertThat(with.copies).containsKey(Copy.Cause.SLOW_NODE);
        assertThat(with.mostCopiesAtOnce).isGreaterThan(10);
        assertThat(without.timeouts).isPositive();
        assertThat(with.seconds).isLessThan(without.seconds);
    }

    @Test
    void copiesNothingOnASoundCluster() {
        assertThat(new Simulation(3, new Simulation.Faults(0, 0), Simulation.RULES, true).run().healthyCopied)
                .isEmpty();
    }

    @Test
    void keepsATightBudget() {
        Simulation simulation = new Simulation(4, FAULTS, new CopyRules(1, 60, 600, 5, 0, 0), true).run();

        assertThat(simulation.scansAtBudget).isPositive();
        assertThat(simulation.mostCopiesAtOnce).isEqualTo(5);
        assertThat(simulation.healthyCopied).isEmpty();
    }

    static LongStream moreSeeds() {
        return LongStream.range(100, 116);
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("moreSeeds")
    void holdsForManySeeds(long seed) {
        assertInvariants(new Simulation(seed, FAULTS, Simulation.RULES, true).run());
    }

    private static void assertInvariants(Simulation simulation) {
        assertThat(simulation.healthyCopied).isEmpty();
        assertThat(simulation.scansOverBudget).isZero();
        assertThat(simulation.stalls).isPositive();
        assertThat(simulation.timeouts).as("stalls left to Hadoop's timeout").isZero();
    }
}
