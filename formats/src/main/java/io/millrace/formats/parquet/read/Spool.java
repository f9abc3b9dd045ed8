package io.millrace.formats.parquet.read;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * Keeps arrays of bytes on the heap up to a budget, and the rest in a temporary file. That has no name, so it goes when
 * the spool is collected or the process ends. For any number of threads.
 */
final class Spool {
    /** One array. It must not be changed. */
    interface Entry {
        byte[] bytes() throws IOException;
    }

    private final long budgetBytes;
    private long heapBytes;

    /** Unlike a channel, it stays open when a thread that uses it is interrupted. */
    private @Nullable RandomAccessFile overflow;

    private long overflowBytes;

    Spool(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    synchronized Entry add(byte[] bytes) throws IOException {
        int length = bytes.length;
        if (heapBytes + length <= budgetBytes) {
            heapBytes += length;
            return () -> bytes;
        }
        if (overflow == null) {
            overflow = openNameless();
        }
        RandomAccessFile file = overflow;
        long start = overflowBytes;
        file.seek(start);
        file.write(bytes);
        overflowBytes += length;
        return () -> read(file, start, length);
    }

    /** On the heap and in the file together. */
    synchronized long bytes() {
        return heapBytes + overflowBytes;
    }

    synchronized boolean isWithinBudget() {
        return overflow == null;
    }

    private synchronized byte[] read(RandomAccessFile file, long start, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(start);
        file.readFully(bytes);
        return bytes;
    }

    private static RandomAccessFile openNameless() throws IOException {
        File name = Files.createTempFile("millrace-footers", null).toFile();
        RandomAccessFile file = new RandomAccessFile(name, "rw");
        if (!name.delete()) {
            name.deleteOnExit();
        }
        return file;
    }
}
