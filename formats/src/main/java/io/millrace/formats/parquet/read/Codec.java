package io.millrace.formats.parquet.read;

import com.github.luben.zstd.Zstd;
import io.millrace.columnar.batch.Bytes;
import io.millrace.compression.Lz4Library;
import io.millrace.formats.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** The compression of pages. A library is loaded only when a page needs it. */
enum Codec {
    NONE,
    SNAPPY,
    GZIP,
    ZSTD,
    LZ4_RAW,
    /** One name for three layouts: Hadoop's blocks, a bare block, and LZ4's own frames. */
    LZ4,
    BROTLI,
    LZO;

    private static final int LZ4_FRAME_MAGIC = 0x184D2204;

    static Codec of(CompressionCodec codec) {
        return codec == CompressionCodec.UNCOMPRESSED ? NONE : valueOf(codec.name());
    }

    boolean isSupported() {
        return this != BROTLI && this != LZO;
    }

    /** Fills the first {@code length} bytes of {@code target}, which must be exactly what the source expands to. */
    void decompress(Slice source, byte[] target, int length) {
        long produced;
        try {
            produced = switch (this) {
                case SNAPPY -> snappy(source, target, length);
                case GZIP -> drain(new GZIPInputStream(source.stream(), 1 << 16), target, length);
                case ZSTD ->
                    Zstd.decompressByteArray(target, 0, length, source.bytes(), source.from(), source.length());
                case LZ4_RAW -> lz4Block(source, target, 0, length);
                case LZ4 -> anyLz4(source, target, length);
                case NONE, BROTLI, LZO -> throw new AssertionError(this);
            };
        } catch (IOException | RuntimeException e) {
            throw new MalformedException("a page is not valid " + this, e);
        }
        MalformedException.check(produced == length, "a page does not expand to its stated size");
    }

    private static int snappy(Slice source, byte[] target, int length) throws IOException {
        // The native code writes as much as the data says, whatever the size of the array.
        int stated = Snappy.uncompressedLength(source.bytes(), source.from(), source.length());
        return stated == length ? Snappy.uncompress(source.bytes(), source.from(), source.length(), target, 0) : stated;
    }

    private static int drain(InputStream expanding, byte[] target, int length) throws IOException {
        try (expanding) {
            int produced = expanding.readNBytes(target, 0, length);
            return expanding.read() < 0 ? produced : -1;
        }
    }

    private static int lz4Block(Slice source, byte[] target, int at, int end) {
        return Lz4Library.FACTORY
                .safeDecompressor()
                .decompress(source.bytes(), source.from(), source.length(), target, at, end - at);
    }

    private static int anyLz4(Slice source, byte[] target, int length) throws IOException {
        if (Bytes.getInt(source.bytes(), source.from()) == LZ4_FRAME_MAGIC) {
            return drain(new LZ4FrameInputStream(source.stream()), target, length);
        }
        // A bare block opens with a count of literals in its top four bits. Read as a size, that is 256 MB or more.
        int firstSize = bigEndianInt(source);
        return firstSize > 0 && firstSize <= length
                ? hadoopLz4(source, target, length)
                : lz4Block(source, target, 0, length);
    }

    /** Each block is its expanded size and then pieces, each of which is its compressed size and its bytes. */
    private static int hadoopLz4(Slice source, byte[] target, int length) {
        int produced = 0;
        Slice rest = source;
        while (rest.length() > 0) {
            long blockEnd = (long) produced + bigEndianInt(rest);
            rest = rest.after(4);
            while (produced < blockEnd) {
                Slice piece = rest.after(4).first(bigEndianInt(rest));
                produced += lz4Block(piece, target, produced, length);
                rest = rest.after(4L + piece.length());
            }
        }
        return produced;
    }

    private static int bigEndianInt(Slice source) {
        return Integer.reverseBytes(Bytes.getInt(source.bytes(), source.from()));
    }
}
