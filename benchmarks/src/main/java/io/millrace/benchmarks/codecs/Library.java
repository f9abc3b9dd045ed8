package io.millrace.benchmarks.codecs;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

/** A library's bare calls from array to array, with no framing, checksum or stream, on blocks of its codec's size. */
record Library(int blockBytes, Call compress, Call decompress) {
    interface Call {
        /** Returns how much it put in the target. */
        int apply(byte[] source, int offset, int length, byte[] target) throws IOException;
    }

    static Library snappy() {
        return new Library(
                218_422,
                (source, offset, length, target) -> Snappy.compress(source, offset, length, target, 0),
                (source, offset, length, target) -> Snappy.uncompress(source, offset, length, target, 0));
    }

    static Library lz4() {
        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        return new Library(
                261_100,
                (source, offset, length, target) -> lz4.fastCompressor().compress(source, offset, length, target, 0),
                (source, offset, length, target) ->
                        lz4.safeDecompressor().decompress(source, offset, length, target, 0));
    }

    static Library zstd() {
        ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(3);
        ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
        return new Library(
                4 << 20,
                (source, offset, length, target) ->
                        compressor.compressByteArray(target, 0, target.length, source, offset, length),
                (source, offset, length, target) ->
                        decompressor.decompressByteArray(target, 0, target.length, source, offset, length));
    }

    static Library zlib() {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        Inflater inflater = new Inflater(true);
        return new Library(
                65_280,
                (source, offset, length, target) -> {
                    deflater.reset();
                    deflater.setInput(source, offset, length);
                    deflater.finish();
                    return deflater.deflate(target);
                },
                (source, offset, length, target) -> {
                    inflater.reset();
                    inflater.setInput(source, offset, length);
                    try {
                        return inflater.inflate(target);
                    } catch (DataFormatException e) {
                        throw new IOException(e);
                    }
                });
    }

    /** Gives each compressed block's length, while the block is at the start of the target. */
    void compressAll(byte[] raw, byte[] target, IntConsumer lengths) throws IOException {
        for (int from = 0; from < raw.length; from += blockBytes) {
            lengths.accept(compress.apply(raw, from, Math.min(blockBytes, raw.length - from), target));
        }
    }

    void decompressAll(List<byte[]> blocks, byte[] target) throws IOException {
        for (byte[] block : blocks) {
            decompress.apply(block, 0, block.length, target);
        }
    }
}
