package io.millrace.formats;

import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Ends the listing of a table once it has more files than the driver can plan. The listing's threads share it. */
final class FileLimit {
    /** What planning keeps of even the smallest file. */
    static final long HEAP_PER_FILE = ByteSize.KIB;

    private final String table;
    private final long most;
    private final AtomicLong files = new AtomicLong();

    FileLimit(Configuration conf, String table) {
        this.table = table;
        most = Tables.MAX_FILES.get(conf).orElse(Runtime.getRuntime().maxMemory() / HEAP_PER_FILE);
    }

    void count(FileStatus entry) {
        if (entry.isFile() && files.incrementAndGet() > most) {
            throw new MillraceException(
                    ErrorCode.OUT_OF_MEMORY,
                    table + " has more than " + most + " files, the limit of " + Tables.MAX_FILES.key()
                            + ". Name only the folders that you need. Unless it is set, the limit is one file for each"
                            + " KiB of heap, which -Xmx in MILLRACE_OPTS or HADOOP_CLIENT_OPTS raises.");
        }
    }
}
