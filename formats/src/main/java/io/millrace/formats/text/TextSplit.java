package io.millrace.formats.text;

import io.millrace.columnar.batch.BatchReader;
import io.millrace.core.HadoopPaths;
import io.millrace.formats.ChainedReader;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Split;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Pieces of text files, read one after another. */
record TextSplit(List<Part> parts, List<String> hosts) implements Split {
    record Part(TextSource source, TextPiece piece) implements Serializable {
        long storedBytes() {
            return piece.storedBytes();
        }

        BatchReader open(Configuration conf, ReadLog log) throws IOException {
            piece.file()
                    .version()
                    .requireUnchanged(HadoopPaths.fileSystem(piece.file().path(), conf));
            return source.open(new TextWindow(conf, piece, TextWindow.READING_BYTES), log);
        }
    }

    @Override
    public long storedBytes() {
        return parts.stream().mapToLong(Part::storedBytes).sum();
    }

    @Override
    public BatchReader open(Configuration conf, ReadLog log) {
        return new ChainedReader<>(parts, Part::storedBytes, part -> part.open(conf, log));
    }

    @Override
    public void confirmGuess(Configuration conf) throws IOException {
        for (Part part : parts) {
            part.source().confirmGuess(conf, part.piece());
        }
    }
}
