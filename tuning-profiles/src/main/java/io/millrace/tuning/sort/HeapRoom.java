package io.millrace.tuning.sort;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;

/** Lets a buffer outgrow the size that the job is known to run with only while the mapper leaves the heap to it. */
final class HeapRoom {
    private static final double FULL_SHARE = 0.75;
    private static final long STEP_BYTES = 4L << 20;

    private final long assuredBytes;
    private long grantedBytes;

    HeapRoom(long assuredBytes) {
        this.assuredBytes = assuredBytes;
        grantedBytes = assuredBytes;
    }

    /** Whether the buffer may grow to this size. A refusal takes back all that was granted. */
    boolean allows(long bytes) {
        if (bytes <= grantedBytes) {
            return true;
        }
        boolean hasRoom = hasRoomFor(bytes - grantedBytes + STEP_BYTES);
        grantedBytes = hasRoom ? bytes + STEP_BYTES : assuredBytes;
        return hasRoom;
    }

    private static boolean hasRoomFor(long bytes) {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            // Only the pool of lasting objects has a threshold: the young ones fill up as a matter of course.
            if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) {
                MemoryUsage usage = pool.getUsage();
                return usage.getUsed() + bytes < usage.getMax() * FULL_SHARE;
            }
        }
        return false;
    }
}
