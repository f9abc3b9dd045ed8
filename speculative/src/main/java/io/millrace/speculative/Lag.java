package io.millrace.speculative;

import org.jspecify.annotations.Nullable;

/**
 * An attempt that is slower than its peers' spread explains.
 *
 * @param slowdown how many times slower, at the least
 * @param certain whether it was watched for long enough to rule out a cold start or a pause
 * @param secondsLeft until its phase ends
 * @param freshSeconds what the whole phase would take at the usual speed
 */
record Lag(double slowdown, boolean certain, double secondsLeft, double freshSeconds) {
    private static final double LEAST_WATCH_SECONDS = 4;
    private static final int LEAST_WATCH_REPORTS = 3;
    private static final double LEAST_WATCH_SHARE = 0.05;

    /** A JVM loses time to compiling, so a short watch must show a larger factor: the more so beside warm peers. */
    private static final double LEAST_WARM_UP_SECONDS = 8;

    private static final double MOST_WARM_UP_SECONDS = 24;

    /** Null unless the attempt lags in its present phase. */
    static @Nullable Lag of(Runner runner, Norm norm, long nowMillis, CopyRules rules) {
        Pace pace = runner.pace();
        if (pace.phase() == Phase.START || pace.last().waitsForMaps() || norm.bytesPerSecond() == 0) {
            return null;
        }
        Speed speed = pace.speedAtBest(nowMillis).withoutPause(rules.reportSeconds());
        if (speed.seconds() < Math.max(LEAST_WATCH_SECONDS, LEAST_WATCH_REPORTS * rules.reportSeconds())) {
            return null;
        }
        return pace.showsProgress() ? byRate(runner, speed, norm, nowMillis) : byAge(runner, speed, norm);
    }

    /** Whether a phase that is over was certainly slow. */
    static boolean wasSlow(Speed speed, Norm norm) {
        return speed.seconds() >= LEAST_WATCH_SECONDS
                && speed.bytesPerSecond() > 0
                && isCertain(norm.slowdown(norm.bytesPerSecond() / speed.bytesPerSecond(), speed), speed, norm);
    }

    private static @Nullable Lag byRate(Runner runner, Speed speed, Norm norm, long nowMillis) {
        double slowdown = norm.slowdown(norm.bytesPerSecond() / speed.bytesPerSecond(), speed);
        if (slowdown < norm.slowFactor()) {
            return null;
        }
        Pace pace = runner.pace();
        double wholeSeconds = runner.inputBytes() / speed.bytesPerSecond();
        double setUpSeconds = pace.first().secondsUntil(pace.base().millis());
        double fresh = (setUpSeconds + wholeSeconds) / slowdown;
        // One that is stuck at its last record has no fraction left, and yet no end in sight.
        double stuckSeconds = (nowMillis - pace.advancedMillis()) / 1000.0;
        double left = Math.max((1 - pace.last().fraction()) * wholeSeconds, stuckSeconds);
        boolean certain = speed.seconds() >= LEAST_WATCH_SHARE * fresh && isCertain(slowdown, speed, norm);
        return new Lag(slowdown, certain, left, fresh);
    }

    /** Without a fraction there is only its age, to be held against peers that finished the phase. */
    private static @Nullable Lag byAge(Runner runner, Speed speed, Norm norm) {
        if (norm.wholeSeconds() == 0) {
            return null;
        }
        double bytes = (1 - runner.pace().origin().fraction()) * runner.inputBytes();
        double usual = Math.max(norm.wholeSeconds(), norm.secondsFor(bytes));
        double slowdown = norm.slowdown(speed.seconds() / usual, speed);
        if (slowdown < norm.slowFactor()) {
            return null;
        }
        double fresh = Math.max(usual, norm.secondsFor(runner.inputBytes()));
        return new Lag(slowdown, isCertain(slowdown, speed, norm), speed.seconds(), fresh);
    }

    private static boolean isCertain(double slowdown, Speed speed, Norm norm) {
        double warmUp = Math.max(LEAST_WARM_UP_SECONDS, Math.min(MOST_WARM_UP_SECONDS, norm.watchedSeconds()));
        return slowdown >= norm.slowFactor() * (1 + warmUp / speed.seconds());
    }
}
