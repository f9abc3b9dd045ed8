package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.core.SpeculativeCopy;
import io.millrace.history.Shown;
import io.millrace.history.advice.Diagnosis.Change;
import io.millrace.tuning.ProfileKey;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Tells a task that had more to do from one that was slower at it, and finds copies that helped neither. */
final class StragglerRules {
    /** The first task of a JVM is slower than the rest by about this much. */
    private static final long LOCAL_NOISE_MILLIS = 3_000;

    private static final long YARN_NOISE_MILLIS = 10_000;
    private static final long LEAST_WASTED_MILLIS = 10_000;
    private static final int LEAST_MAPS_FOR_SKEW = 4;

    private final Examined job;

    StragglerRules(Examined job) {
        this.job = job;
    }

    void check() {
        for (Side side : job.sides()) {
            if (side.count() > 1) {
                side.slowest().ifPresent(slowest -> straggler(side, slowest));
            }
        }
        wastedCopies();
    }

    private void straggler(Side side, Side.Work slowest) {
        Side others =
                side.where(task -> task.attempt().task() != slowest.attempt().task());
        long usualMillis = others.median(Side.Work::millis);
        long usualRows = others.median(Side.Work::rows);
        String evidence = "The slowest task, %s, took %s for %s; the median %s took %s for %s."
                .formatted(
                        slowest.name(),
                        Shown.duration(slowest.millis()),
                        Shown.count(slowest.rows(), "row"),
                        side.noun(),
                        Shown.duration(usualMillis),
                        Shown.count(usualRows));
        long excess = slowest.millis() - usualMillis;
        long usualBytes = others.median(StragglerRules::bytes);
        if (slowest.rows() > 2 * usualRows || bytes(slowest) > 2 * usualBytes) {
            if (2 * excess >= usualMillis) {
                skew(
                        side,
                        slowest,
                        evidence
                                + (slowest.rows() > 2 * usualRows
                                        ? ""
                                        : " It fetched " + ByteSize.format(bytes(slowest)) + " against "
                                                + ByteSize.format(usualBytes) + "."));
            }
        } else if (standsOut(slowest, others)) {
            long tail = slowest.attempt().endMillis() - others.endMillis();
            slowNode(others, slowest, Math.max(Math.min(tail, excess), side.onTheClock((double) excess)), evidence);
        }
    }

    /** Local tasks share a JVM and a machine, so what slows several of them is warm-up or load. */
    private boolean standsOut(Side.Work slowest, Side others) {
        long usual = job.isLocal() ? others.millis().getMax() : others.median(Side.Work::millis);
        return slowest.millis() - usual
                >= Math.max(usual * 3 / 2, job.isLocal() ? LOCAL_NOISE_MILLIS : YARN_NOISE_MILLIS);
    }

    private static long bytes(Side.Work task) {
        return task.attempt().counter("REDUCE_SHUFFLE_BYTES");
    }

    private void skew(Side side, Side.Work slowest, String evidence) {
        long lost = slowest.millis() - Math.round(side.millis().getAverage());
        if (!side.isMaps()) {
            job.report(
                    Fault.SKEW,
                    lost,
                    evidence
                            + job.hotKeys().stream()
                                    .limit(1)
                                    .map(key -> " The hottest key is " + key + ".")
                                    .collect(Collectors.joining()),
                    job.isTemplate()
                            ? "Join with --strategy skew, or filter out keys that stand for no value."
                            : "Spread the hot keys: combine in the maps, add a salt to the key, or mend the partitioner."
                                    + " \"millrace histogram\" names them, and \"millrace join\" splits them by itself.",
                    List.of());
        } else if (side.count() >= LEAST_MAPS_FOR_SKEW
                && 4 * slowest.millis() >= side.spanMillis()
                && !job.has(Fault.UNSPLITTABLE_INPUT)) {
            job.report(
                    Fault.SKEW,
                    lost,
                    evidence,
                    "Even out the input's files, or lower tasks.split-size to the size of the small ones.",
                    List.of());
        }
    }

    private void slowNode(Side others, Side.Work slowest, long lost, String evidence) {
        String host = slowest.attempt().host();
        if (job.isLocal()) {
            job.report(
                    Fault.SLOW_NODE,
                    lost,
                    evidence + " So the amount of data is not the cause.",
                    "Look for what else ran on this machine, or for records that are costly to process.",
                    List.of());
            return;
        }
        Side beside = others.where(task -> task.attempt().host().equals(host));
        Side elsewhere = others.where(task -> !task.attempt().host().equals(host));
        String neighbours = beside.count() == 0 || elsewhere.count() == 0
                ? ""
                : ", whose other tasks took %s against %s elsewhere"
                        .formatted(
                                Shown.duration(beside.median(Side.Work::millis)),
                                Shown.duration(elsewhere.median(Side.Work::millis)));
        String switchKey = others.isMaps() ? MRJobConfig.MAP_SPECULATIVE : MRJobConfig.REDUCE_SPECULATIVE;
        job.report(
                Fault.SLOW_NODE,
                lost,
                evidence + " So the amount of data is not the cause. It ran on " + host + neighbours + ".",
                "Check that node's disks and load, and let slow attempts be copied"
                        + (job.setting(switchKey).equals("false")
                                ? ": set " + switchKey + " to true, if tasks have no side effects."
                                : "."),
                List.of(new Change(ProfileKey.SPECULATION, "size-aware", MRJobConfig.MR_AM_JOB_SPECULATOR)));
    }

    private void wastedCopies() {
        List<SpeculativeCopy> copies = SpeculativeCopy.among(job.stage.attempts());
        long won = copies.stream()
                .filter(copy -> copy.winner() == SpeculativeCopy.Winner.COPY)
                .count();
        long wasted = copies.stream().mapToLong(SpeculativeCopy::wastedMillis).sum();
        long saved = copies.stream().mapToLong(SpeculativeCopy::savedMillis).sum();
        long useful = job.maps.millis().getSum() + job.reducers.millis().getSum();
        if (2 * won >= copies.size() || wasted < Math.max(LEAST_WASTED_MILLIS, Math.max(saved, useful / 10))) {
            return;
        }
        boolean ours = job.setting(MRJobConfig.MR_AM_JOB_SPECULATOR).startsWith("io.millrace.");
        job.report(
                Fault.WASTED_SPECULATION,
                job.maps.onTheClock((double) wasted),
                "%d of %d speculative copies lost. They held containers for %s, beside %s of useful work."
                        .formatted(copies.size() - won, copies.size(), Shown.duration(wasted), Shown.duration(useful)),
                ours ? "Copies do not help this job." : "Copy only the attempts that are slow for their size.",
                List.of(new Change(
                        ProfileKey.SPECULATION, ours ? "off" : "size-aware", MRJobConfig.MR_AM_JOB_SPECULATOR)));
    }
}
