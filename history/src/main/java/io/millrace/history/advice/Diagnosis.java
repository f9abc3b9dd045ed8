package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.history.Finding;
import io.millrace.tuning.ProfileKey;
import java.util.List;

/** A finding, and the profile's values that carry its cure. */
record Diagnosis(Fault fault, Finding finding, List<Change> changes) {
    /** {@code hadoopKey} is the one through which the job's own code may outrank the profile. */
    record Change(ProfileKey key, String value, String hadoopKey) {
        static Change megabytes(ProfileKey key, long megabytes, String hadoopKey) {
            return new Change(key, ByteSize.exact(megabytes * ByteSize.MIB), hadoopKey);
        }
    }
}
