package io.millrace.server;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends Arrow files to one client, a batch whenever it is ready for one. So a slow client holds a batch and no thread.
 * gRPC makes one call at a time on it.
 */
final class Fetch {
    private static final double SLOW_BYTES_PER_SECOND = 1e6;

    /** An Arrow file. */
    interface Part {
        ReadableByteChannel open() throws IOException;

        static Part of(byte[] file) {
            return () -> Channels.newChannel(new ByteArrayInputStream(file));
        }
    }

    private final Iterator<Part> parts;
    private final ServerStreamListener client;
    private final BufferAllocator allocator;
    private final StoredBuffers buffers;
    private final Consumer<String> log;
    private final Runnable onEnd;
    private final long startNanos = System.nanoTime();
    private @Nullable ResultFile file;
    private @Nullable VectorSchemaRoot root;
    private long bytes;
    private long rows;
    private boolean ended;

    Fetch(
            List<Part> parts,
            ServerStreamListener client,
            BufferAllocator allocator,
            Consumer<String> log,
            Runnable onEnd) {
        this.parts = parts.iterator();
        this.client = client;
        this.allocator = allocator;
        buffers = new StoredBuffers(allocator);
        this.log = log;
        this.onEnd = onEnd;
    }

    /** The line for the log. A fetch of under a second says little about speed. */
    static String describe(String outcome, long rows, long bytes, double seconds) {
        String line = String.format(
                Locale.ROOT, "%s %,d rows, %.1f MB at %.1f MB/s", outcome, rows, bytes / 1e6, bytes / 1e6 / seconds);
        return seconds >= 1 && bytes / seconds < SLOW_BYTES_PER_SECOND
                ? "Warning: " + line + ". Under 1 MB/s: check the network, and how fast the client reads."
                : line + ".";
    }

    void start() {
        // gRPC then keeps a batch's buffers until they are sent. That is safe as each batch has its own.
        client.setUseZeroCopy(true);
        client.setOnCancelHandler(() -> end("A client left after"));
        client.setOnReadyHandler(this::send);
        send();
    }

    private void send() {
        try {
            while (!ended && client.isReady() && !client.isCancelled()) {
                if (file != null) {
                    sendBatch(file, requireNonNull(root));
                } else if (parts.hasNext()) {
                    open(parts.next());
                } else {
                    end("Sent");
                    client.completed();
                }
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            end("A fetch failed after");
            client.error(Statuses.of(e));
        }
    }

    private void open(Part part) throws IOException {
        file = new ResultFile(part.open());
        if (root == null) {
            root = VectorSchemaRoot.create(file.schema(), allocator);
            client.start(root);
        }
    }

    private void sendBatch(ResultFile from, VectorSchemaRoot through) throws IOException {
        try (ArrowRecordBatch batch = from.next(allocator, buffers)) {
            if (batch != null) {
                new VectorLoader(through).load(batch);
                for (FieldVector column : through.getFieldVectors()) {
                    bytes += column.getBufferSize();
                }
                client.putNext();
                through.clear();
                rows += batch.getLength();
            } else {
                closeFile();
            }
        }
    }

    private void closeFile() {
        IOUtils.closeStream(file);
        file = null;
    }

    private void end(String outcome) {
        if (!ended) {
            ended = true;
            closeFile();
            if (root != null) {
                root.close();
            }
            onEnd.run();
            log.accept(describe(outcome, rows, bytes, (System.nanoTime() - startNanos) / 1e9));
        }
    }
}
