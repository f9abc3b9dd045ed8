package io.millrace.jobs.lower;

/**
 * Where a stage runs, and in whose memory.
 *
 * @param inDriver whether the driver's own threads run it, without a job
 * @param threads how many of them
 */
public record Placement(boolean inDriver, int threads, Memory memory) {
    /** The part of this JVM's heap that a stage waits for. */
    public enum Memory {
        /** None: it runs on a cluster, or belongs to a template, which takes the JVM to be its own. */
        UNSHARED,
        /** What tasks have in the local runner. One stage has it at a time, as it also has all the cores. */
        TASK_SLOTS,
        /** One of a few small shares beside that, so that a small query never waits for a large one. */
        SMALL_SHARE
    }

    public static int smallShares() {
        return Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));
    }

    /** Together they are an eighth of the heap. */
    static long smallShareBytes() {
        return Runtime.getRuntime().maxMemory() / 8 / smallShares();
    }

    /** The most that a shuffle in the driver may hold. */
    public static long heldBlockBytes() {
        return smallShareBytes() / 4;
    }
}
