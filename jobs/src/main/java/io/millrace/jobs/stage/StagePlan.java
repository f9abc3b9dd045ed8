package io.millrace.jobs.stage;

import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the tasks of one job need to know, apart from their splits.
 *
 * @param id unique among all runs
 * @param folder the stage's private folder on the job's file system
 * @param mapSteps for each input, the steps between its reader and the shuffle or the output
 * @param shuffle null for a job of maps alone
 */
public record StagePlan(
        String id,
        URI folder,
        List<List<Step>> mapSteps,
        @Nullable Shuffle shuffle,
        List<Step> reduceSteps,
        Output output,
        long mapBudgetBytes,
        long reduceBudgetBytes)
        implements Serializable {
    public StagePlan {
        mapSteps = mapSteps.stream().map(List::copyOf).toList();
        reduceSteps = List.copyOf(reduceSteps);
    }

    /** The files that maps read whole. */
    public List<BlockFile> broadcastFiles() {
        List<BlockFile> files = new ArrayList<>();
        for (List<Step> steps : mapSteps) {
            for (Step step : steps) {
                if (step instanceof Step.BroadcastJoin join) {
                    files.addAll(join.files());
                }
            }
        }
        return files;
    }
}
