package io.millrace.formats;

import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Splits that one task reads one after another, such as those of neighbouring partitions. */
public record ChainedSplit(List<Split> pieces) implements Split {
    public ChainedSplit {
        pieces = List.copyOf(pieces);
    }

    @Override
    public long storedBytes() {
        return pieces.stream().mapToLong(Split::storedBytes).sum();
    }

    @Override
    public List<String> hosts() {
        Map<String, Long> bytesByHost = new HashMap<>();
        for (Split piece : pieces) {
            for (String host : piece.hosts()) {
                bytesByHost.merge(host, piece.storedBytes(), Long::sum);
            }
        }
        return BlockHosts.best(bytesByHost);
    }

    @Override
    public void confirmGuess(Configuration conf) throws IOException {
        for (Split piece : pieces) {
            piece.confirmGuess(conf);
        }
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new ChainedReader<>(pieces, Split::storedBytes, piece -> piece.open(conf, log));
    }
}
