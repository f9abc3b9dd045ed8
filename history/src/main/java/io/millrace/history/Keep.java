package io.millrace.history;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import org.apache.hadoop.conf.Configuration;

/** How much of a run the history keeps. */
enum Keep {
    ALL("all"),
    NO_VALUES("no-values"),
    NOTHING("nothing");

    private final String word;

    Keep(String word) {
        this.word = word;
    }

    static Keep of(Configuration conf) {
        String given = conf.getTrimmed(History.KEEP_KEY, ALL.word);
        for (Keep keep : values()) {
            if (keep.word.equalsIgnoreCase(given)) {
                return keep;
            }
        }
        throw new MillraceException(
                ErrorCode.INVALID_OPTION, History.KEEP_KEY + " is \"" + given + "\". Give all, no-values or nothing.");
    }
}
