package io.millrace.jobs.internal;

/**
 * Where the shuffle of a {@link ThreadedStage} may keep its blocks.
 *
 * @param spills whether those that do not fit the heap go to a local disk
 */
public record ShuffleRoom(long heapBytes, boolean spills) {}
