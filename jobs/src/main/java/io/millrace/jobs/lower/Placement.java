package io.millrace.jobs.lower;

import io.millrace.jobs.internal.ShuffleRoom;

/**
 * Where a stage runs, and in whose memory.
 *
 * @param threads how many of its tasks may run at once, where they share a JVM
 */
public record Placement(Host host, int threads, Memory memory) {
    /** Who runs the stage's tasks. */
    public enum Host {
        /** The driver's own threads, without a job. */
        DRIVER,
        /** The same, for a scan that only feeds a template's later stage. The record and the listener leave it out. */
        DRIVER_SCAN,
        /** The threads of a job's only map, within its application master. */
        MASTER,
        /** Hadoop, wherever it likes. */
        JOB,
        /** Hadoop, each in a container, so that one that fails is tried again. */
        CONTAINERS
    }

    /** The part of this JVM's heap that a stage waits for. */
    public enum Memory {
        /** None: it runs on a cluster, or in a template, which takes the JVM to be its own. */
        UNSHARED,
        /** What tasks have in the local runner. One stage has it at a time, as it also has all the cores. */
        TASK_SLOTS,
        /** One of a few small shares beside that, so that a small query never waits for a large one. */
        SMALL_SHARE
    }

    public boolean inDriver() {
        return host == Host.DRIVER || host == Host.DRIVER_SCAN;
    }

    /** For a shuffle in the driver. A small one never spills, since on a cluster the driver's disk is not ours to fill. */
    public ShuffleRoom shuffleRoom() {
        return memory == Memory.SMALL_SHARE
                ? new ShuffleRoom(heldBlockBytes(), false)
                : new ShuffleRoom(
                        Machines.hadoopBufferBytes(Runtime.getRuntime().maxMemory()), true);
    }

    public static int smallShares() {
        return Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));
    }

    /** Together they are an eighth of the heap. */
    static long smallShareBytes() {
        return Runtime.getRuntime().maxMemory() / 8 / smallShares();
    }

    /** The most that a small stage's shuffle may hold. */
    static long heldBlockBytes() {
        return smallShareBytes() / 4;
    }
}
