package io.millrace.jobs.internal;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import org.apache.hadoop.conf.Configuration;

/**
 * How many malformed records a run may skip: up to a count, or up to a share of all the records read.
 *
 * @param count the most that can ever be allowed, which a single task can check
 */
public record BadRecordLimit(long count, double share) {
    public static final BadRecordLimit NONE = new BadRecordLimit(0, 1);

    private static final String KEY = StageJob.INTERNAL_PREFIX + "max-bad-records";

    /** The limit that {@link #storeIn} left there for a run's tasks. */
    public static BadRecordLimit of(Configuration conf) {
        return new BadRecordLimit(conf.getLong(KEY + ".count", NONE.count), conf.getDouble(KEY + ".share", NONE.share));
    }

    public void storeIn(Configuration conf) {
        conf.setLong(KEY + ".count", count);
        conf.setDouble(KEY + ".share", share);
    }

    public static BadRecordLimit parse(String text) {
        if (text.matches("\\d{1,18}")) {
            return new BadRecordLimit(Long.parseLong(text), 1);
        }
        if (text.matches("(100|\\d{1,2}(\\.\\d+)?|\\.\\d+)%")) {
            double share = Double.parseDouble(text.substring(0, text.length() - 1)) / 100;
            return share == 0 ? NONE : new BadRecordLimit(Long.MAX_VALUE, share);
        }
        throw new MillraceException(
                ErrorCode.INVALID_OPTION,
                "--max-bad-records is \"" + text + "\". Give a count such as 10, or a share such as 0.1%.");
    }

    public boolean allowsNone() {
        return count == 0;
    }

    public boolean allows(long bad, long good) {
        return bad <= count && bad <= share * (bad + good) * (1 + 1e-12);
    }

    /** The error for one record too many. */
    public MillraceException exceededBy(ReadLog.BadRecord example, String howMany) {
        String advice = allowsNone()
                ? " To skip such records, give --max-bad-records, and --rejects to keep them."
                : " " + howMany + " records are malformed, which is over --max-bad-records.";
        return new MillraceException(
                ErrorCode.MALFORMED_RECORD, example.failure().detail() + advice);
    }
}
