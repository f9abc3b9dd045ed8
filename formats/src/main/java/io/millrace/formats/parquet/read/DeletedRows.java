package io.millrace.formats.parquet.read;

import java.io.IOException;
import java.io.Serializable;
import java.util.PrimitiveIterator;
import org.apache.hadoop.conf.Configuration;

/** The rows of a file that no longer belong to its table. Tasks load them, so a split holds only where they are. */
public interface DeletedRows extends Serializable {
    /** The rows' positions in the file, ascending, as often as they are asked for. */
    interface Positions {
        PrimitiveIterator.OfLong iterator();
    }

    Positions load(Configuration conf) throws IOException;
}
