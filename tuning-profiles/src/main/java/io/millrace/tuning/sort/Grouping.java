package io.millrace.tuning.sort;

/**
 * Decides whether records go through the hash table. It gives up when keys hardly repeat, and tries again after ever
 * longer pauses, so unique keys pay for few look-ups.
 */
final class Grouping {
    private static final int TRIAL_RECORDS = 1 << 14;
    /** The first records of a trial meet an empty table, so this is far below the rate at which grouping pays. */
    private static final int FEWEST_HITS = TRIAL_RECORDS / 16;

    private static final long FIRST_PAUSE_RECORDS = 16L * TRIAL_RECORDS;
    private static final long LONGEST_PAUSE_RECORDS = 16 * FIRST_PAUSE_RECORDS;

    private int trialRecords;
    private int trialHits;
    private long pauseLeft;
    private long nextPause = FIRST_PAUSE_RECORDS;
    private long hits;

    boolean isOn() {
        return pauseLeft <= 0;
    }

    void lookedUp(int records, int found) {
        hits += found;
        trialHits += found;
        trialRecords += records;
        if (trialRecords < TRIAL_RECORDS) {
            return;
        }
        if (trialHits < FEWEST_HITS) {
            pauseLeft = nextPause;
            nextPause = Math.min(2 * nextPause, LONGEST_PAUSE_RECORDS);
        } else {
            nextPause = FIRST_PAUSE_RECORDS;
        }
        trialRecords = 0;
        trialHits = 0;
    }

    void bypassed(int records) {
        pauseLeft -= records;
    }

    long hits() {
        return hits;
    }
}
