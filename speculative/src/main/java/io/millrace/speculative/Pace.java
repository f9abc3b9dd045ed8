package io.millrace.speculative;

import java.util.function.ToDoubleFunction;

/**
 * The estimator: what an attempt's readings say of one phase.
 *
 * @param origin the phase began no earlier than this
 * @param first its first reading
 * @param base the reading that the rates start from
 * @param advancedMillis when its fraction last grew
 * @param peak the highest fraction a second between two readings
 */
record Pace(
        Reading origin,
        Reading first,
        Reading base,
        Reading last,
        Rate fraction,
        Rate steps,
        long advancedMillis,
        double peak,
        double silenceSeconds) {
    private static final double LEAST_MEMORY_SECONDS = 10;

    /** Rates remember this share of the time so far, so that a pause in a long task is not taken for its pace. */
    private static final double MEMORY_SHARE = 0.25;

    private static final double LEAST_MEASURED_SECONDS = 2;
    private static final double INSTANT_SECONDS = 0.001;

    /** {@code before} is the reading before the phase's first. */
    static Pace opening(Reading before, Reading first) {
        double peak = first.fraction() / Math.max(INSTANT_SECONDS, before.secondsUntil(first.millis()));
        Reading origin = first.waitsForMaps() ? first : before.opening(first.phase());
        return new Pace(origin, first, first, first, Rate.NONE, Rate.NONE, first.millis(), peak, 0);
    }

    Phase phase() {
        return last.phase();
    }

    Pace after(Reading next) {
        double elapsed = last.secondsUntil(next.millis());
        double step = Math.max(0, next.fraction() - last.fraction());
        double newPeak = Math.max(peak, step / Math.max(1, elapsed));
        double silence = Math.max(silenceSeconds, elapsed);
        long advanced = step > 0 ? next.millis() : advancedMillis;
        if (next.waitsForMaps()) {
            return new Pace(next, next, next, next, Rate.NONE, Rate.NONE, next.millis(), newPeak, silence);
        }
        if (step > 0 && last.fraction() == 0) {
            // Setting up, such as loading a table, is not the pace of the work.
            return new Pace(origin, first, next, next, Rate.NONE, Rate.NONE, advanced, newPeak, silence);
        }
        double memory = memorySeconds(next.millis());
        Rate newSteps = steps.plus((double) Math.max(0, next.steps(phase()) - last.steps(phase())), elapsed, memory);
        return new Pace(
                origin, first, base, next, fraction.plus(step, elapsed, memory), newSteps, advanced, newPeak, silence);
    }

    /** Some input formats never report a fraction, and some tasks are one long record. */
    boolean showsProgress() {
        return fraction.lastStep() > 0;
    }

    /** The smoothed speed, in which the silence since the last reading counts as time without work. */
    Speed speed(long nowMillis) {
        return speed(nowMillis, Rate::perSecond);
    }

    /** The same, with the benefit of the doubt. */
    Speed speedAtBest(long nowMillis) {
        return speed(nowMillis, Rate::atBest);
    }

    private Speed speed(long nowMillis, ToDoubleFunction<Rate> perSecond) {
        double silence = last.secondsUntil(nowMillis);
        double memory = memorySeconds(nowMillis);
        return new Speed(
                base.secondsUntil(nowMillis),
                perSecond.applyAsDouble(fraction.plus(0, silence, memory)) * last.inputBytes(),
                perSecond.applyAsDouble(steps.plus(0, silence, memory)),
                Math.max(silenceSeconds, silence));
    }

    /** The mean speed of the whole phase, which was over at {@code end}. If few readings fell in it, a lower bound. */
    Speed ended(Reading end) {
        boolean measured = first.fraction() < 0.5 && first.secondsUntil(end.millis()) >= LEAST_MEASURED_SECONDS;
        Reading from = measured ? first : origin;
        double seconds = Math.max(INSTANT_SECONDS, from.secondsUntil(end.millis()));
        return new Speed(
                seconds,
                (1 - from.fraction()) * end.inputBytes() / seconds,
                (double) (end.steps(phase()) - from.steps(phase())) / seconds,
                Math.max(silenceSeconds, last.secondsUntil(end.millis())));
    }

    private double memorySeconds(long nowMillis) {
        return Math.max(LEAST_MEMORY_SECONDS, MEMORY_SHARE * base.secondsUntil(nowMillis));
    }
}
