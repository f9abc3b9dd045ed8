package io.millrace.jobs.stage;

import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.Metrics;
import io.millrace.skewjoin.JoinTable;
import java.io.IOException;

/** What a running task lends to its operators. */
public interface TaskResources {
    MemoryBudget budget();

    Metrics metrics();

    SpillSpace spillSpace();

    /** The build side of a broadcast join. Tasks in one JVM may share it. */
    JoinTable broadcastTable(Step.BroadcastJoin join) throws IOException;

    /** Says that no further row could change the task's result. It may still be given some. */
    default void hasEnoughRows() {}
}
