package io.millrace.formats.output;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Publishes plain files, by renames. */
record FolderProtocol(Configuration conf, OutputTarget target) implements OutputProtocol {
    FolderProtocol {
        if (target.replaceWhere() != null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "--replace-where needs a Delta table, and " + target.path() + " is written as plain files. Add"
                            + " --format delta, or replace whole partitions with --partition-by and --mode overwrite.");
        }
    }

    @Override
    public void checkNotCommitted(Attendant run) throws IOException {
        Publication.checkNotCommitted(conf, target, run);
    }

    @Override
    public OutputTarget check(List<Path> inputs, Schema schema) throws IOException {
        Publication.check(conf, target, inputs, schema);
        return target;
    }

    @Override
    public Publisher begin(List<Path> inputs, Schema schema, Attendant run) throws IOException {
        return Publication.begin(conf, target, inputs, schema, run, UnaryOperator.identity());
    }
}
