package io.millrace.columnar.block;

import io.millrace.compression.Lz4Library;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * What {@link BlockEncoder} and {@link BlockDecoder} agree on. All numbers are little-endian.
 *
 * <pre>
 * block    = rows:int columns:int segment*
 * segment  = storedLength:int rawLength:int column     LZ4-compressed unless the two lengths are equal
 * column   = form:byte hasNulls:byte [isNull:byte*] values
 * numbers  = base:long width:byte difference*          each difference takes width bytes
 * </pre>
 */
final class BlockLayout {
    static final byte LONGS = 0;
    static final byte WIDE = 1;
    static final byte BYTES = 2;
    static final byte DICTIONARY = 3;
    static final byte NESTED = 4;

    /** The count and the numbers of the rows that are not null, and then a column of those alone. */
    static final byte SPARSE = 5;

    /** Blocks and segments end in this much padding, so that a number of any width moves as a whole word. */
    static final int PADDING = Long.BYTES;

    private BlockLayout() {}

    /** Loads the native library on first use, which a small job never reaches. */
    static final class Lz4 {
        static final LZ4Compressor COMPRESSOR = Lz4Library.FACTORY.fastCompressor();
        static final LZ4SafeDecompressor DECOMPRESSOR = Lz4Library.FACTORY.safeDecompressor();

        private Lz4() {}
    }
}
