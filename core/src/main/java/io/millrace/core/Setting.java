package io.millrace.core;

import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;

/** A numeric configuration key of ours, declared once with its range. Values may be written as sizes: {@code 64m}. */
public record Setting(String key, long min, long max) {
    /** The value that the user gave, if any. */
    public OptionalLong get(Configuration conf) {
        String text = conf.getTrimmed(key);
        if (text == null) {
            return OptionalLong.empty();
        }
        try {
            long value = ByteSize.parse(text);
            if (value >= min && value <= max) {
                return OptionalLong.of(value);
            }
        } catch (IllegalArgumentException malformed) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, key + ": " + malformed.getMessage() + ".", malformed);
        }
        throw new MillraceException(
                ErrorCode.INVALID_OPTION, key + " is " + text + ". Give a value from " + min + " to " + max + ".");
    }
}
