package io.millrace.speculative;

/**
 * How fast one attempt is, or was, in one phase.
 *
 * @param seconds how long the rates were measured
 * @param stepsPerSecond see {@link Reading#steps}
 * @param silenceSeconds the longest that it went without a report
 */
record Speed(double seconds, double bytesPerSecond, double stepsPerSecond, double silenceSeconds) {
    private static final double LONGEST_PAUSE_SECONDS = 10;

    /** One short silence, as for collecting garbage, does not count towards the time that an attempt was watched. */
    Speed withoutPause(double reportSeconds) {
        double pause = Math.min(LONGEST_PAUSE_SECONDS, Math.max(0, silenceSeconds - reportSeconds));
        return new Speed(seconds - pause, bytesPerSecond, stepsPerSecond, silenceSeconds);
    }
}
