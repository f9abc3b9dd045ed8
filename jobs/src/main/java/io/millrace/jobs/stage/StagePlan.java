package io.millrace.jobs.stage;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the tasks of one job need to know, apart from their splits.
 *
 * @param id unique among all runs
 * @param folder the stage's private folder on the job's file system
 * @param mapSteps for each input, the steps between its reader and the shuffle or the output
 * @param sides for each input, the input of the shuffle that its rows become
 * @param shuffle null for a job of maps alone
 */
public record StagePlan(
        String id,
        URI folder,
        List<List<Step>> mapSteps,
        List<Integer> sides,
        @Nullable Shuffle shuffle,
        List<Step> reduceSteps,
        Output output,
        long mapBudgetBytes,
        long reduceBudgetBytes)
        implements Serializable {
    public StagePlan {
        mapSteps = mapSteps.stream().map(List::copyOf).toList();
        sides = List.copyOf(sides);
        reduceSteps = List.copyOf(reduceSteps);
    }

    public int reducers() {
        return shuffle == null ? 0 : shuffle.reducers();
    }

    /** The files that tasks read whole. */
    public List<BlockFile> broadcastFiles() {
        return Stream.concat(mapSteps.stream().flatMap(List::stream), reduceSteps.stream())
                .filter(Step.BroadcastJoin.class::isInstance)
                .flatMap(join -> ((Step.BroadcastJoin) join).files().stream())
                .distinct()
                .toList();
    }
}
