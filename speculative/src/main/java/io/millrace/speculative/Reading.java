package io.millrace.speculative;

/**
 * One report of an attempt.
 *
 * @param fraction how much of the phase is done
 * @param inputBytes the whole task's input, as far as it can be told by now; at least 1
 * @param records all that it has read and written
 * @param fetches the map outputs that it has fetched
 * @param waitsForMaps whether it is fetching while some map has not finished
 * @param peers the name of the tasks that do like work, or empty
 */
record Reading(
        long millis,
        Phase phase,
        double fraction,
        double inputBytes,
        long records,
        long fetches,
        boolean waitsForMaps,
        String peers) {
    static Reading atLaunch(long millis) {
        return new Reading(millis, Phase.START, 0, 1, 0, 0, false, "");
    }

    /** The second measure of work in a phase, beside bytes. */
    long steps(Phase during) {
        return switch (during) {
            case MAP, REDUCE -> records;
            case SHUFFLE -> fetches;
            case START, MERGE, SORT -> 0;
        };
    }

    /** This moment, taken as the start of a later phase. */
    Reading opening(Phase next) {
        return new Reading(millis, next, 0, inputBytes, records, fetches, false, peers);
    }

    double secondsUntil(long laterMillis) {
        return Math.max(0, laterMillis - millis) / 1000.0;
    }
}
