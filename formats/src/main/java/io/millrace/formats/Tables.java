package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** Opens the inputs that users name. */
public final class Tables {
    private Tables() {}

    /**
     * Lists the files of one table and reads their schemas.
     *
     * @param paths Hadoop paths of files or folders, or globs
     */
    public static Table open(Configuration conf, List<String> paths) throws IOException {
        if (paths.isEmpty()) {
            throw new MillraceException(ErrorCode.INVALID_OPTION, "No input was given. Name a file or a folder.");
        }
        List<FileStatus> files = new ArrayList<>();
        for (String path : paths) {
            files.addAll(InputListing.list(conf, path));
        }
        return ParquetTable.open(conf, String.join(", ", paths), files);
    }
}
