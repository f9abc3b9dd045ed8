package io.millrace.columnar.memory;

/**
 * The heap that a task's operators may hold between them.
 *
 * <p>It is divided when the pipeline is built, so no operator can starve another later. Each one then keeps within its
 * share by flushing or spilling; however small the share, it still works on one batch at a time.
 */
public final class MemoryBudget {
    private long unclaimedBytes;

    public MemoryBudget(long bytes) {
        this.unclaimedBytes = Math.max(bytes, 0);
    }

    /** Takes this fraction of what is left, but no more than {@code maxBytes}, and returns the bytes taken. */
    public long claim(double fraction, long maxBytes) {
        long claimed = Math.min((long) (unclaimedBytes * fraction), maxBytes);
        unclaimedBytes -= claimed;
        return claimed;
    }
}
