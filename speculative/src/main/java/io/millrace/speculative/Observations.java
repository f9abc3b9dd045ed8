package io.millrace.speculative;

import io.millrace.core.RunRecord;
import java.util.List;

/**
 * A job at one moment, as far as speculation goes.
 *
 * @param running the tasks that have an attempt in a container
 * @param succeeded recent attempts that finished their tasks
 */
record Observations(long nowMillis, List<Task> running, List<Runner> succeeded, Side maps, Side reducers) {
    /** Enough for medians, and recent enough to follow a cluster whose load changes. */
    static final int SUCCEEDED_KEPT = 2000;

    /**
     * An unfinished task.
     *
     * @param attempts those in containers, oldest first; never empty
     * @param queued attempts beside those that wait for a container
     * @param copies how many were ever started for it
     * @param committing whether an attempt is committing its output, after which no other can win
     */
    record Task(List<Runner> attempts, int queued, int copies, boolean committing) {
        Runner newest() {
            return attempts.get(attempts.size() - 1);
        }
    }

    /**
     * The maps, or the reducers.
     *
     * @param speculates whether the job allows copies of them
     * @param queued attempts that wait for a container, copies among them
     */
    record Side(boolean speculates, int tasks, int finished, int queued) {}

    Side side(RunRecord.Phase type) {
        return type == RunRecord.Phase.MAP ? maps : reducers;
    }
}
