package io.millrace.formats.json;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A split of lines, and what to make of them. */
record JsonSplit(Split lines, Slot record, List<Integer> columns) implements Split {
    @Override
    public long storedBytes() {
        return lines.storedBytes();
    }

    @Override
    public List<String> hosts() {
        return lines.hosts();
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) throws IOException {
        RowParser parser = new RowParser(record, columns, log);
        BatchReader source = lines.open(conf, log);
        return new BatchReader() {
            @Override
            public @Nullable Batch next() throws IOException {
                Batch rows = parser.next();
                while (rows == null) {
                    Batch more = source.next();
                    if (more == null) {
                        return null;
                    }
                    parser.feed(more);
                    rows = parser.next();
                }
                return rows;
            }

            @Override
            public double progress() {
                return source.progress();
            }

            @Override
            public void close() throws IOException {
                source.close();
            }
        };
    }
}
