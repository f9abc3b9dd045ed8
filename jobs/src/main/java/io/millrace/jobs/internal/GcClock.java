package io.millrace.jobs.internal;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** The time that this JVM has spent collecting. It stands at zero until it is started, which a short stage is spared. */
final class GcClock {
    private volatile long millisAtStart = -1;

    void start() {
        if (millisAtStart < 0) {
            millisAtStart = totalMillis();
        }
    }

    long millis() {
        return millisAtStart < 0 ? 0 : totalMillis() - millisAtStart;
    }

    private static long totalMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .filter(millis -> millis > 0)
                .sum();
    }
}
