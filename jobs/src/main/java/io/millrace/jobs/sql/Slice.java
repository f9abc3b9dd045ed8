package io.millrace.jobs.sql;

import com.google.common.math.LongMath;
import java.util.OptionalLong;

/** The rows that OFFSET and LIMIT keep. */
record Slice(long offset, OptionalLong limit) {
    static final Slice ALL = new Slice(0, OptionalLong.empty());

    static Slice first(long rows) {
        return new Slice(0, OptionalLong.of(rows));
    }

    /** The rows that another slice keeps of those that this one keeps. */
    Slice then(Slice next) {
        OptionalLong left = limit.isEmpty()
                ? next.limit
                : OptionalLong.of(
                        Math.min(Math.max(0, limit.getAsLong() - next.offset), next.limit.orElse(Long.MAX_VALUE)));
        return new Slice(LongMath.saturatedAdd(offset, next.offset), left);
    }

    /** How many rows come before the slice or in it. */
    OptionalLong end() {
        return limit.isEmpty() ? limit : OptionalLong.of(LongMath.saturatedAdd(offset, limit.getAsLong()));
    }
}
