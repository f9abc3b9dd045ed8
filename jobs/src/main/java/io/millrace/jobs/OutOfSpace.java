package io.millrace.jobs;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** Turns the many ways in which a file system says that it is full into one error, which says where to make room. */
final class OutOfSpace {
    private static final Pattern SYMPTOM = Pattern.compile("No space left on device|Disk quota exceeded"
            + "|The (DiskSpace|NameSpace) quota .*? is exceeded.*?(?= \\(\\w+Exception\\)|\\. See its logs|$)"
            + "|could only be written to 0 of the \\d+ \\w+ nodes|Could not find any valid local directory");

    private OutOfSpace() {}

    /** Any other failure is returned as it is. */
    static MillraceException explain(MillraceException failure, @Nullable String output) {
        Matcher symptom = SYMPTOM.matcher(failure.detail());
        if (failure.code().kind() != ErrorCode.Kind.RESOURCES || !symptom.find()) {
            return failure;
        }
        return new MillraceException(
                ErrorCode.IO_ERROR,
                "The run found no room for its files (" + symptom.group() + "). "
                        + (output == null ? "It needs" : output + " is unchanged. The run needs room beside it, and")
                        + " temporary space in " + MRConfig.LOCAL_DIR + " and the staging area."
                        + " Free some space or raise the quota, then run again.",
                failure);
    }
}
