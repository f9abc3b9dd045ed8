package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.block.BlockFileReader;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Rows that the query itself holds. */
public record ValuesSplit(EncodedRows rows) implements Split {
    @Override
    public long storedBytes() {
        return rows.blockFile().length;
    }

    @Override
    public List<String> hosts() {
        return List.of();
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new BlockFileReader(new ByteArrayInputStream(rows.blockFile()), storedBytes());
    }
}
