package io.millrace.speculative;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CopyPolicyTest {
    private static final Consumer<Scene.Actor> CRAWLS = actor -> actor.slowdown = 10;

    @Test
    void copiesASlowMapInSecondsWhileItsPeersStillRun() {
        assertThat(new Scene(3).add(1, CRAWLS).healthy(3).copied()).isEmpty();
        assertThat(new Scene(6).add(1, CRAWLS).healthy(3).decide())
                .singleElement()
                .satisfies(copy -> {
                    assertThat(copy.of().task()).isZero();
                    assertThat(copy.cause()).isEqualTo(Copy.Cause.SLOW);
                    assertThat(copy.secondsLeft()).as("an estimate from below").isBetween(200.0, 294.0);
                });
    }

    @Test
    void onePeerIsEnough() {
        assertThat(new Scene(10).add(1, CRAWLS).healthy(1).copied()).containsExactly(0);
    }

    @Test
    void finishedPeersCountHoweverShortTheyWere() {
        Scene scene = new Scene(20).add(3, map -> map.slowdown = 0.02).add(1, map -> map.slowdown = 5);

        assertThat(scene.copied()).containsExactly(3);
    }

    @Test
    void leavesAloneMoreBytesMoreRecordsAndAnEvenJob() {
        for (int second = 1; second < 300; second += 7) {
            Scene scene = new Scene(second)
                    .add(1, map -> map.size = 10)
                    .add(1, map -> map.density = 10)
                    .healthy(4);
            assertThat(scene.copied()).isEmpty();
        }
    }

    @Test
    void copiesABigTaskThatIsAlsoSlow() {
        Scene scene = new Scene(40).add(1, CRAWLS.andThen(map -> map.size = 10)).healthy(3);

        assertThat(scene.copied()).containsExactly(0);
    }

    @Test
    void leavesASlowAttemptThatIsAboutToFinish() {
        assertThat(new Scene(200).add(1, CRAWLS).healthy(3).copied()).containsExactly(0);
        assertThat(new Scene(270).add(1, CRAWLS).healthy(3).copied()).isEmpty();
    }

    @Test
    void takesTheLongestTimeLeftFirstUpToTheBudget() {
        Scene scene = new Scene(20).add(12, map -> map.slowdown = 10 + map.task).healthy(40);

        assertThat(scene.copied()).containsExactly(11, 10, 9, 8, 7, 6, 5, 4, 3, 2);
    }

    @Test
    void settingUpIsNotThePaceOfTheWork() {
        for (int second = 1; second < 60; second++) {
            Scene scene = new Scene(second).add(1, map -> map.setUpSeconds = 25).add(4, map -> map.setUpSeconds = 10);
            assertThat(scene.copied()).as("at %d s", second).isEmpty();
        }
    }

    @Test
    void longRecordsAreNeitherSlowNorStalled() {
        for (int second = 1; second < 600; second += 5) {
            Scene scene = new Scene(second).add(5, map -> {
                map.slowdown = 20;
                map.recordSeconds = 70 + 10 * map.task;
            });
            assertThat(scene.copied()).as("at %d s", second).isEmpty();
        }
    }

    @Test
    void withoutAFractionJudgesByAgeAgainstFinishedPeers() {
        Consumer<Scene.Actor> blind = map -> map.showsProgress = false;

        assertThat(new Scene(25).add(1, blind.andThen(CRAWLS)).add(3, blind).copied())
                .isEmpty();
        assertThat(new Scene(90).add(1, blind.andThen(CRAWLS)).add(3, blind).copied())
                .containsExactly(0);
        assertThat(new Scene(250)
                        .add(1, blind.andThen(map -> map.size = 10))
                        .add(3, blind)
                        .copied())
                .isEmpty();
    }

    @Test
    void comparesATaskOnlyWithThoseOfItsName() {
        Scene scene =
                new Scene(20).add(2, CRAWLS.andThen(map -> map.peers = "csv")).healthy(6);

        assertThat(scene.copied()).isEmpty();
    }

    @Test
    void theStallRuleCoversAJobOfOneTask() {
        assertThat(new Scene(64).add(1, map -> map.silentFrom = 5).copied()).isEmpty();
        for (int silentFrom : new int[] {0, 5}) {
            assertThat(new Scene(66).add(1, map -> map.silentFrom = silentFrom).decide())
                    .extracting(Copy::cause)
                    .containsExactly(Copy.Cause.STALL);
        }
    }

    @Test
    void aSilenceThatAllShareIsNoStall() {
        assertThat(new Scene(200).add(5, map -> map.silentFrom = 5).copied()).isEmpty();
    }

    @Test
    void aSlowNodeLendsItsRecordToAnAttemptThatIsNotYetCertain() {
        Consumer<Scene.Actor> lagging = map -> map.slowdown = 3.3;
        Consumer<Scene.Actor> onSlowNode = map -> map.node = "slow";

        assertThat(new Scene(10).add(1, lagging).add(2, CRAWLS).healthy(20).copied())
                .containsExactly(1, 2);
        assertThat(new Scene(10)
                        .add(1, lagging.andThen(onSlowNode))
                        .add(2, CRAWLS.andThen(onSlowNode))
                        .healthy(20)
                        .decide())
                .hasSize(3)
                .allMatch(copy -> copy.cause() == Copy.Cause.SLOW_NODE);
    }

    @Test
    void copiesAgainOnlyIfTheCopyStalledOrLandedOnASlowNode() {
        Supplier<Scene> scene = () -> new Scene(70).add(1, CRAWLS).healthy(5);

        assertThat(scene.get().copyFirst(CRAWLS).copied()).isEmpty();
        assertThat(scene.get().copyFirst(copy -> copy.silentFrom = 3).copied()).containsExactly(0);
        assertThat(scene.get()
                        .copyFirst(CRAWLS.andThen(copy -> copy.node = "node-0"))
                        .copied())
                .containsExactly(0);
    }

    @Test
    void aReducerThatWaitsForMapsIsNotSlow() {
        for (int unfinishedMaps : new int[] {0, 1}) {
            Scene scene = new Scene(20);
            scene.unfinishedMaps = unfinishedMaps;
            Consumer<Scene.Actor> fetches = reducer -> reducer.phase = Phase.SHUFFLE;
            scene.add(1, fetches.andThen(CRAWLS)).add(3, fetches);

            assertThat(scene.copied()).hasSize(1 - unfinishedMaps);
        }
    }

    @Test
    void comparesReducersPhaseByPhase() {
        Scene scene = new Scene(20)
                .add(5, reducer -> reducer.phase = Phase.SHUFFLE)
                .add(2, CRAWLS.andThen(reducer -> reducer.phase = Phase.REDUCE));

        assertThat(scene.copied()).isEmpty();
    }

    @Test
    void onlyAStallIsCopiedWhileTasksWaitForContainers() {
        Scene scene =
                new Scene(70).add(1, CRAWLS).add(1, map -> map.silentFrom = 3).healthy(5);
        assertThat(scene.copied()).containsExactly(1, 0);

        scene.queuedMaps = 1;
        assertThat(scene.copied()).containsExactly(1);

        scene.mapsSpeculate = false;
        assertThat(scene.copied()).isEmpty();
    }

    @Test
    void leavesATaskThatIsCommittingOrWhoseCopyIsQueuedOrThatHasHadItsCopies() {
        Scene scene = new Scene(70).add(1, map -> map.silentFrom = 3);
        List<Runner> stalled = scene.running.get(0).attempts();

        for (Observations.Task task : List.of(
                new Observations.Task(stalled, 0, 0, true),
                new Observations.Task(stalled, 1, 1, false),
                new Observations.Task(stalled, 0, CopyPolicy.MOST_COPIES_OF_A_TASK, false))) {
            scene.running.set(0, task);
            assertThat(scene.copied()).isEmpty();
        }
    }

    @Test
    void findsTheSlowAmongAHundredThousand() {
        assertThat(DecisionBenchmark.largeJob().decide())
                .hasSizeBetween(900, 1100)
                .allMatch(copy -> copy.figure() > 5);
    }
}
