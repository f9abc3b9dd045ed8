package io.millrace.tuning.sort;

import io.millrace.tuning.merge.SortedRecords;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Writes what {@link IFile.Writer} would, but hands the codec and the checksum whole blocks. A file has a segment for
 * each partition: frames and an end mark, compressed together, and then a CRC-32 of the stored bytes.
 */
final class SpillWriter implements Closeable {
    private static final byte[] END_MARK = {IFile.EOF_MARKER, IFile.EOF_MARKER};

    private static final int BLOCK_BYTES = 64 << 10;

    private final Path path;
    private final FSDataOutputStream file;
    private final @Nullable CompressionCodec codec;
    private final Progressable progress;
    private final SpillRecord index;
    private final CRC32 checksum = new CRC32();
    private final OutputStream stored;
    private final byte[] block = new byte[BLOCK_BYTES];

    private OutputStream segment;
    private @Nullable Compressor compressor;
    private int blockSize;
    private int partition;
    private long segmentStart;
    private long rawBytes;
    private long records;

    SpillWriter(FileSystem files, Path path, MapOutput<?, ?> output, Progressable progress) throws IOException {
        this.path = path;
        this.progress = progress;
        codec = output.codec();
        index = new SpillRecord(output.partitions());
        file = files.create(path);
        stored = new CheckedOutputStream(file, checksum);
        segment = stored;
    }

    void startSegment() throws IOException {
        segmentStart = file.getPos();
        rawBytes = 0;
        checksum.reset();
        if (codec != null) {
            // Hadoop's reader likewise takes the bytes as they are from a codec that has no decompressor.
            compressor = CodecPool.getCompressor(codec);
            if (compressor != null) {
                compressor.reset();
                segment = codec.createOutputStream(stored, compressor);
            }
        }
    }

    void appendAll(SortedRecords source) throws IOException {
        while (source.next()) {
            append(source.bytes(), source.keyStart(), source.keyLength(), source.valueLength());
        }
    }

    /** The value follows the key. */
    void append(byte[] bytes, int keyStart, int keyLength, int valueLength) throws IOException {
        if (blockSize > BLOCK_BYTES - Frame.MOST_HEADER_BYTES) {
            flushBlock();
        }
        blockSize = Frame.putHeader(block, blockSize, keyLength, valueLength);
        put(bytes, keyStart, keyLength + valueLength);
        records++;
    }

    private void put(byte[] bytes, int start, int length) throws IOException {
        int at = start;
        int left = length;
        while (left > BLOCK_BYTES - blockSize) {
            int part = BLOCK_BYTES - blockSize;
            System.arraycopy(bytes, at, block, blockSize, part);
            blockSize = BLOCK_BYTES;
            flushBlock();
            at += part;
            left -= part;
        }
        System.arraycopy(bytes, at, block, blockSize, left);
        blockSize += left;
    }

    private void flushBlock() throws IOException {
        segment.write(block, 0, blockSize);
        rawBytes += blockSize;
        blockSize = 0;
        progress.progress();
    }

    void endSegment() throws IOException {
        put(END_MARK, 0, END_MARK.length);
        flushBlock();
        if (segment instanceof CompressionOutputStream compressed) {
            compressed.flush();
            compressed.finish();
            compressed.resetState();
        }
        returnCompressor();
        file.writeInt((int) checksum.getValue());
        index.putIndex(new IndexRecord(segmentStart, rawBytes, file.getPos() - segmentStart), partition++);
    }

    long records() {
        return records;
    }

    /** Call after the last segment. */
    Spill written() {
        return new Spill(path, index, file.getPos());
    }

    private void returnCompressor() {
        CodecPool.returnCompressor(compressor);
        compressor = null;
        segment = stored;
    }

    @Override
    public void close() throws IOException {
        returnCompressor();
        file.close();
    }
}
