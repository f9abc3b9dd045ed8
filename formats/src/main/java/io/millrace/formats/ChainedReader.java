package io.millrace.formats;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import java.io.IOException;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads some parts one after another, with one open at a time. */
public final class ChainedReader<T> implements BatchReader {
    /** Starts the read of one part. */
    public interface Opener<T> {
        BatchReader open(T part) throws IOException;
    }

    private final List<T> parts;
    private final ToLongFunction<T> bytesOf;
    private final Opener<T> opener;
    private final long totalBytes;
    private @Nullable BatchReader current;
    private int finishedParts;
    private long finishedBytes;

    /** @param bytesOf weighs a part in the progress */
    public ChainedReader(List<T> parts, ToLongFunction<T> bytesOf, Opener<T> opener) {
        this.parts = parts;
        this.bytesOf = bytesOf;
        this.opener = opener;
        this.totalBytes = parts.stream().mapToLong(bytesOf).sum();
    }

    @Override
    public @Nullable Batch next() throws IOException {
        while (finishedParts < parts.size()) {
            T part = parts.get(finishedParts);
            if (current == null) {
                current = opener.open(part);
            }
            Batch batch = current.next();
            if (batch != null) {
                return batch;
            }
            close();
            finishedParts++;
            finishedBytes += bytesOf.applyAsLong(part);
        }
        return null;
    }

    @Override
    public double progress() {
        double begun = current == null ? 0 : current.progress() * bytesOf.applyAsLong(parts.get(finishedParts));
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
