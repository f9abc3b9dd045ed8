package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A split whose rows are made from those of another. */
public record DerivedSplit(Split source, Derivation derivation) implements Split {
    @Override
    public long storedBytes() {
        return source.storedBytes();
    }

    @Override
    public List<String> hosts() {
        return source.hosts();
    }

    @Override
    public void confirmGuess(Configuration conf) throws IOException {
        source.confirmGuess(conf);
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) throws IOException {
        BatchReader reader = source.open(conf, log);
        Derivation.Rows rows = derivation.from(reader::next, log);
        return new BatchReader() {
            @Override
            public @Nullable Batch next() throws IOException {
                return rows.next();
            }

            @Override
            public double progress() {
                return reader.progress();
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }
}
