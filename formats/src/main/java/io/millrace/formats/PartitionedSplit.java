package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Pieces of neighbouring partitions, read one after another. */
public record PartitionedSplit(List<Piece> pieces) implements Split {
    private static final int HOSTS = 3;

    /** Rows from files, and what adds their partition's columns. */
    public record Piece(Split files, Completion rows) implements Serializable {}

    public PartitionedSplit {
        pieces = List.copyOf(pieces);
    }

    @Override
    public long storedBytes() {
        return pieces.stream().mapToLong(piece -> piece.files().storedBytes()).sum();
    }

    @Override
    public List<String> hosts() {
        Map<String, Long> bytesByHost = new TreeMap<>();
        for (Piece piece : pieces) {
            for (String host : piece.files().hosts()) {
                bytesByHost.merge(host, piece.files().storedBytes(), Long::sum);
            }
        }
        List<String> hosts = new ArrayList<>(bytesByHost.keySet());
        hosts.sort(Comparator.comparingLong(host -> -bytesByHost.getOrDefault(host, 0L)));
        return hosts.subList(0, Math.min(HOSTS, hosts.size()));
    }

    @Override
    public void confirmGuess(Configuration conf) throws IOException {
        for (Piece piece : pieces) {
            piece.files().confirmGuess(conf);
        }
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new BatchReader() {
            private final long totalBytes = Math.max(1, storedBytes());
            private long finishedBytes;
            private int finished;
            private @Nullable BatchReader current;
            private UnaryOperator<Batch> completer = UnaryOperator.identity();

            @Override
            public @Nullable Batch next() throws IOException {
                for (; finished < pieces.size(); finished++) {
                    if (current == null) {
                        current = pieces.get(finished).files().open(conf, log);
                        completer = pieces.get(finished).rows().completer();
                    }
                    Batch batch = current.next();
                    if (batch != null) {
                        return completer.apply(batch);
                    }
                    close();
                    finishedBytes += pieces.get(finished).files().storedBytes();
                }
                return null;
            }

            @Override
            public double progress() {
                double begun = current == null
                        ? 0
                        : current.progress() * pieces.get(finished).files().storedBytes();
                return (finishedBytes + begun) / totalBytes;
            }

            @Override
            public void close() throws IOException {
                BatchReader open = current;
                current = null;
                if (open != null) {
                    open.close();
                }
            }
        };
    }
}
