package io.millrace.tuning.sort;

import io.millrace.tuning.SortBuffer;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/**
 * Hadoop's settings for a sort buffer.
 *
 * @param memoryBytes the most that records and their indexes may take
 * @param spillBytes the size at which they start to go to disk, while the mapper fills the rest
 * @param assuredBytes what they may take however full the heap is
 * @param mergeFactor the most files that are merged at once
 * @param spillsToCombine how many sorted runs it takes for the last merge to run the combiner again
 * @param mostSpills the task fails beyond this many sorted runs
 */
record Limits(
        long memoryBytes, long spillBytes, long assuredBytes, int mergeFactor, int spillsToCombine, int mostSpills) {
    /** Hadoop has no constant for this before 3.4. */
    static final String MOST_SPILLS = "mapreduce.task.spill.files.count.limit";

    private static final int UNLIMITED = -1;

    static Limits of(Configuration job, TaskAttemptID attempt) throws IOException {
        int megabytes = job.getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB);
        require(
                megabytes >= 1 && megabytes <= SortBuffer.MOST_MEGABYTES,
                job,
                MRJobConfig.IO_SORT_MB,
                "from 1 to " + SortBuffer.MOST_MEGABYTES);
        float threshold = job.getFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.8f);
        require(threshold > 0 && threshold <= 1, job, MRJobConfig.MAP_SORT_SPILL_PERCENT, "above 0 and at most 1");
        int mostSpills = job.getInt(MOST_SPILLS, UNLIMITED);
        require(mostSpills >= UNLIMITED, job, MOST_SPILLS, "-1 or more");
        int assured = Math.max(1, Math.min(megabytes, job.getInt(SortBuffer.ASSURED_MB, megabytes)));
        long memoryBytes = (long) Math.max(assured, daredMegabytes(job, attempt, megabytes)) << 20;
        return new Limits(
                memoryBytes,
                (long) (memoryBytes * (double) threshold),
                (long) assured << 20,
                Math.max(2, job.getInt(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR)),
                job.getInt(MRJobConfig.MAP_COMBINE_MIN_SPILLS, 3),
                mostSpills == UNLIMITED ? Integer.MAX_VALUE : mostSpills);
    }

    /** A mapper may want the heap only after the buffer has grown, and sooner than a spill can give it back. */
    private static int daredMegabytes(Configuration job, TaskAttemptID attempt, int megabytes) {
        if (attempt.getId() > 0) {
            // The attempt before may have died of that.
            return 0;
        }
        boolean onlyAttempt = attempt.getJobID().getJtIdentifier().startsWith("local")
                || job.getInt(MRJobConfig.MAP_MAX_ATTEMPTS, 2) <= 1;
        return onlyAttempt ? megabytes / 2 : megabytes;
    }

    private static void require(boolean valid, Configuration job, String key, String range) throws IOException {
        if (!valid) {
            throw new IOException("Invalid \"" + key + "\": " + job.get(key) + ". It must be " + range + ".");
        }
    }
}
