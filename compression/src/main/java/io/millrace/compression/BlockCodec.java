package io.millrace.compression;

import io.millrace.core.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.io.compress.bzip2.BZip2DummyCompressor;
import org.apache.hadoop.io.compress.bzip2.BZip2DummyDecompressor;
import org.jspecify.annotations.Nullable;

/**
 * What Millrace's codecs share. Their streams do all the work: as with Hadoop's pure-Java bzip2, the {@link Compressor}
 * and {@link Decompressor} are only tokens for the codec pool. A codec may be shared by threads, a stream may not.
 */
public abstract class BlockCodec implements SplittableCompressionCodec, Configurable {
    private @Nullable Configuration conf;
    private @Nullable Path file;

    BlockCodec() {}

    abstract Framing framing();

    abstract BlockOutputStream compress(OutputStream out);

    /** The configured size of a block, which is at most {@code most}. */
    final int blockBytes(int usual, int most) {
        return (int) Math.min(most, SplittableCodecs.BLOCK_SIZE.get(getConf()).orElse(usual));
    }

    /** Writes Hadoop's framing, in blocks that Hadoop's codec can read with the buffer size that the key gives it. */
    final BlockOutputStream compressAsHadoop(OutputStream out, Chunks chunks, String bufferKey) {
        long bufferBytes =
                new Setting(bufferKey, 64, 8 << 20).get(getConf()).orElse(HadoopFraming.DEFAULT_BUFFER_BYTES);
        int most = HadoopFraming.blockBytes(chunks, (int) bufferBytes);
        return new BlockOutputStream(out, blockBytes(most, most), () -> HadoopFraming.encoder(chunks));
    }

    /** Names the file in errors, whatever stream it is read through. */
    final void setFile(Path file) {
        this.file = file;
    }

    private Supplier<String> nameOf(InputStream in) {
        return () -> file != null ? file.toString() : FileNames.of(in, getConf());
    }

    @Override
    public final void setConf(@Nullable Configuration conf) {
        this.conf = conf;
    }

    @Override
    public final Configuration getConf() {
        return conf != null ? conf : new Configuration(false);
    }

    @Override
    public final CompressionOutputStream createOutputStream(OutputStream out) {
        return compress(out);
    }

    @Override
    public final CompressionOutputStream createOutputStream(OutputStream out, @Nullable Compressor token) {
        return compress(out);
    }

    @Override
    public final CompressionInputStream createInputStream(InputStream in) throws IOException {
        return BlockInputStream.whole(in, framing(), nameOf(in));
    }

    @Override
    public final CompressionInputStream createInputStream(InputStream in, @Nullable Decompressor token)
            throws IOException {
        return createInputStream(in);
    }

    /**
     * Reads from the split's first block to the end of the file, by block in either mode. A read returns bytes of one
     * block, and {@code getPos()} exceeds {@code getAdjustedEnd()} from the first read of a later split's block on. A
     * split that has no block is past its end at once, and empty. A split's data is right only if every split before
     * it is read past its end without an error.
     */
    @Override
    public final SplitCompressionInputStream createInputStream(
            InputStream seekableIn, @Nullable Decompressor token, long start, long end, READ_MODE mode)
            throws IOException {
        return BlockInputStream.split(seekableIn, start, end, framing(), nameOf(seekableIn));
    }

    @Override
    public final Class<? extends Compressor> getCompressorType() {
        return CompressorToken.class;
    }

    @Override
    public final Compressor createCompressor() {
        return new CompressorToken();
    }

    @Override
    public final Class<? extends Decompressor> getDecompressorType() {
        return DecompressorToken.class;
    }

    @Override
    public final Decompressor createDecompressor() {
        return new DecompressorToken();
    }

    private static final class CompressorToken extends BZip2DummyCompressor {
        @Override
        public void end() {}
    }

    private static final class DecompressorToken extends BZip2DummyDecompressor {
        @Override
        public void end() {}
    }
}
