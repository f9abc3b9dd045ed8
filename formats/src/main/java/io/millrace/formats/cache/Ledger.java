package io.millrace.formats.cache;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps a cache within its size. Writers add to a total in one locked file. When that reaches the limit they count the
 * segments afresh, and remove the least recently used.
 */
final class Ledger {
    /** Counting reads every segment's table, so it makes room for many writes. */
    private static final double SHARE_AFTER_EVICTION = 0.9;

    /** A writer that is kept waiting, perhaps by a stopped process, leaves its bytes uncached. */
    private static final long WRITE_PATIENCE_MILLIS = 100;

    private static final long CLEAR_PATIENCE_MILLIS = 30_000;

    /** A process holds a file's lock once, for all its threads. */
    private static final Lock THREADS = new ReentrantLock();

    private interface Change {
        void apply(RandomAccessFile total) throws IOException;
    }

    private final Path folder;
    private final long limitBytes;

    Ledger(Path folder, long limitBytes) {
        this.folder = folder;
        this.limitBytes = limitBytes;
    }

    /** Does nothing if there is no room, or the disk fails. */
    void keep(Segment segment, int firstBlock, byte[] bytes, int from, int length) {
        long needed = Segment.TABLE_BYTES + (long) Segment.blocks(length) * Segment.BLOCK_BYTES;
        long target = (long) (limitBytes * SHARE_AFTER_EVICTION) - needed;
        if (target < 0) {
            return;
        }
        try {
            locked(WRITE_PATIENCE_MILLIS, total -> {
                long used = total.length() == Long.BYTES ? total.readLong() : -1;
                if (used < 0 || used > limitBytes - needed) {
                    used = evictDownTo(target);
                }
                store(total, used + needed);
                segment.write(firstBlock, bytes, from, length);
            });
        } catch (IOException notKept) {
            // The reader has its bytes.
        }
    }

    void clear() throws IOException {
        locked(CLEAR_PATIENCE_MILLIS, total -> store(total, evictDownTo(-1)));
    }

    private static void store(RandomAccessFile total, long bytes) throws IOException {
        total.seek(0);
        total.write(ByteBuffer.allocate(Long.BYTES).putLong(bytes).array());
        total.setLength(Long.BYTES);
    }

    private long evictDownTo(long bytes) throws IOException {
        List<Segment.Stored> segments = Segment.list(folder);
        segments.sort(Comparator.comparingLong(Segment.Stored::usedMillis));
        long used = segments.stream().mapToLong(Segment.Stored::bytes).sum();
        for (int i = 0; i < segments.size() && used > bytes; i++) {
            Files.deleteIfExists(segments.get(i).file().toPath());
            used -= segments.get(i).bytes();
        }
        return used;
    }

    private void locked(long patienceMillis, Change change) throws IOException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceMillis);
        try {
            while (!tryLocked(patienceMillis, change)) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IOException("Another process holds the cache in " + folder + ". Try again.");
                }
                Thread.sleep(1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the cache");
        }
    }

    private boolean tryLocked(long patienceMillis, Change change) throws IOException, InterruptedException {
        if (!THREADS.tryLock(patienceMillis, TimeUnit.MILLISECONDS)) {
            return false;
        }
        try (RandomAccessFile total =
                new RandomAccessFile(folder.resolve("total").toFile(), "rw")) {
            if (total.getChannel().tryLock() == null) {
                return false;
            }
            change.apply(total);
            return true;
        } finally {
            THREADS.unlock();
        }
    }
}
