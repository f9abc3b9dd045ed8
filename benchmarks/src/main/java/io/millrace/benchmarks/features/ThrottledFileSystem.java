package io.millrace.benchmarks.features;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files as {@code slow:} ones, which all of a process's streams together read at 50 MB a second. */
public final class ThrottledFileSystem extends RawLocalFileSystem {
    static final String SCHEME = "slow";

    private static final long NANOS_PER_BYTE = 20;
    private static final AtomicLong LINK_FREE_AT = new AtomicLong(System.nanoTime());

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":///");
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return new FSDataInputStream(new Throttled(super.open(path, bufferSize)));
    }

    private static int carry(int bytes) {
        long now = System.nanoTime();
        long arrival = LINK_FREE_AT.updateAndGet(free -> Math.max(free, now) + Math.max(0, bytes) * NANOS_PER_BYTE);
        while (System.nanoTime() < arrival) {
            LockSupport.parkNanos(arrival - System.nanoTime());
        }
        return bytes;
    }

    private static final class Throttled extends FSInputStream {
        private final FSDataInputStream file;

        Throttled(FSDataInputStream file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            carry(1);
            return file.read();
        }

        @Override
        public int read(byte[] target, int at, int length) throws IOException {
            return carry(file.read(target, at, length));
        }

        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return file.getPos();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
