package io.millrace.jobs.internal;

import io.millrace.core.RunRecord;

/**
 * A finished task.
 *
 * @param blockBytes the heap that the blocks it wrote take when they are read back
 */
public record TaskSummary(RunRecord.Task task, long blockBytes) {}
