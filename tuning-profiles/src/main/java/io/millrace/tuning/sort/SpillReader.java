package io.millrace.tuning.sort;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IFileInputStream;
import org.apache.hadoop.mapred.IndexRecord;
import org.jspecify.annotations.Nullable;

/** Reads a spill in blocks, and its records in place. Each segment's checksum is checked at its end. */
final class SpillReader extends SortedRecords implements Closeable {
    private static final int BLOCK_BYTES = 64 << 10;

    private final Spill spill;
    private final Configuration job;
    private final @Nullable CompressionCodec codec;
    private final FSDataInputStream file;

    private InputStream stored = InputStream.nullInputStream();
    private InputStream segment = stored;
    private @Nullable Decompressor decompressor;
    private byte[] block = new byte[BLOCK_BYTES];
    private int position;
    private int end;
    private long unreadBytes;

    SpillReader(FileSystem files, Spill spill, @Nullable CompressionCodec codec, Configuration job) throws IOException {
        this.spill = spill;
        this.job = job;
        this.codec = codec;
        file = files.open(spill.path());
    }

    @Override
    boolean open(int partition) throws IOException {
        returnDecompressor();
        IndexRecord place = spill.index().getIndex(partition);
        if (place.rawLength == SpillWriter.END_MARK_BYTES) {
            return false;
        }
        file.seek(place.startOffset);
        stored = new IFileInputStream(file, place.partLength, job);
        segment = stored;
        if (codec != null) {
            decompressor = CodecPool.getDecompressor(codec);
            if (decompressor != null) {
                segment = codec.createInputStream(stored, decompressor);
            }
        }
        position = 0;
        end = 0;
        unreadBytes = place.rawLength;
        return true;
    }

    @Override
    boolean next() throws IOException {
        if (end - position < Frame.MOST_HEADER_BYTES && unreadBytes > 0) {
            fill(Frame.MOST_HEADER_BYTES);
        }
        int keySize = Frame.keyLength(block, position);
        int valueSize = Frame.valueLength(block, position);
        long frameBytes = (long) Frame.keyStart(block, position) - position + keySize + valueSize;
        long leftBytes = end - position + unreadBytes;
        if (keySize == IFile.EOF_MARKER && leftBytes == SpillWriter.END_MARK_BYTES) {
            // A codec may stop short of its trailer, and only the last stored byte sets off the check.
            stored.transferTo(OutputStream.nullOutputStream());
            return false;
        }
        if (keySize < 0 || valueSize < 0 || frameBytes > leftBytes - SpillWriter.END_MARK_BYTES) {
            throw new IOException("The spill " + spill.path() + " is damaged: a record does not fit its segment");
        }
        if (frameBytes > end - position) {
            fill((int) frameBytes);
        }
        setKey(block, position);
        setValue(block, position);
        position += (int) frameBytes;
        return true;
    }

    private void fill(int wantedBytes) throws IOException {
        int kept = end - position;
        int size = Math.max(wantedBytes, BLOCK_BYTES);
        byte[] target = block.length < size || block.length / 4 > size ? new byte[size] : block;
        System.arraycopy(block, position, target, 0, kept);
        block = target;
        int more = (int) Math.min(block.length - kept, unreadBytes);
        IOUtils.readFully(segment, block, kept, more);
        unreadBytes -= more;
        position = 0;
        end = kept + more;
    }

    private void returnDecompressor() {
        CodecPool.returnDecompressor(decompressor);
        decompressor = null;
    }

    @Override
    public void close() throws IOException {
        returnDecompressor();
        file.close();
    }
}
