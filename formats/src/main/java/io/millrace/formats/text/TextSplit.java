package io.millrace.formats.text;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Pieces of text files, read one after another. */
record TextSplit(List<Part> parts, List<String> hosts) implements Split {
    record Part(TextSource source, TextPiece piece) implements Serializable {}

    @Override
    public long storedBytes() {
        long bytes = 0;
        for (Part part : parts) {
            bytes += part.piece().storedBytes();
        }
        return bytes;
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new Reader(this, conf, log);
    }

    @Override
    public void confirmGuess(Configuration conf) throws IOException {
        for (Part part : parts) {
            part.source().confirmGuess(conf, part.piece());
        }
    }

    private static final class Reader implements BatchReader {
        private final List<Part> parts;
        private final long totalBytes;
        private final Configuration conf;
        private final ReadLog log;
        private @Nullable BatchReader current;
        private int finishedParts;
        private long finishedBytes;

        Reader(TextSplit split, Configuration conf, ReadLog log) {
            this.parts = split.parts();
            this.totalBytes = split.storedBytes();
            this.conf = conf;
            this.log = log;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            while (finishedParts < parts.size()) {
                Part part = parts.get(finishedParts);
                if (current == null) {
                    part.piece().file().checkUnchanged(conf);
                    current = part.source().open(new TextWindow(conf, part.piece(), TextWindow.READING_BYTES), log);
                }
                Batch batch = current.next();
                if (batch != null) {
                    return batch;
                }
                close();
                finishedParts++;
                finishedBytes += part.piece().storedBytes();
            }
            return null;
        }

        @Override
        public double progress() {
            double begun = current == null
                    ? 0
                    : current.progress() * parts.get(finishedParts).piece().storedBytes();
            return totalBytes == 0 ? 1 : (finishedBytes + begun) / totalBytes;
        }

        @Override
        public void close() throws IOException {
            BatchReader open = current;
            current = null;
            if (open != null) {
                open.close();
            }
        }
    }
}
