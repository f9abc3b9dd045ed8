package io.millrace.formats;

import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The share of a scan that one task reads. It gives the same rows in the same order every time. */
public interface Split extends Serializable {
    long storedBytes();

    /** The hosts that store most of it. */
    List<String> hosts();

    BatchReader open(Configuration conf) throws IOException;
}
