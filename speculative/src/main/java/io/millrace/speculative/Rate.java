package io.millrace.speculative;

/**
 * An exponentially smoothed rate over readings at uneven intervals: a sum of work and a sum of time that fade alike.
 *
 * @param lastStep the latest advance that was not zero
 */
record Rate(double work, double seconds, double lastStep) {
    static final Rate NONE = new Rate(0, 0, 0);

    /** What happened {@code memorySeconds} ago weighs 1/e. */
    Rate plus(double step, double elapsedSeconds, double memorySeconds) {
        double kept = Math.exp(-elapsedSeconds / memorySeconds);
        double added = memorySeconds * (1 - kept);
        double weight = added > 0 ? added / elapsedSeconds : 1;
        return new Rate(work * kept + step * weight, seconds * kept + added, step > 0 ? step : lastStep);
    }

    double perSecond() {
        return seconds > 0 ? work / seconds : 0;
    }

    /** Progress comes in steps, and the next may be about to. */
    double atBest() {
        return seconds > 0 ? (work + lastStep) / seconds : Double.POSITIVE_INFINITY;
    }
}
