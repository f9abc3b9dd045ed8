package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.formats.MalformedException;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a page of DELTA_LENGTH_BYTE_ARRAY or DELTA_BYTE_ARRAY as PLAIN. It does so piece by piece, since shared
 * prefixes let a small page stand for any number of bytes.
 */
final class DeltaStrings {
    private static final int PIECE_BYTES = 256 << 10;

    private final int width;
    private final @Nullable Slice prefixLengths;
    private final Slice suffixLengths;
    private final Slice suffixes;
    private int next;
    private int suffixAt;
    private Slice previous = Slice.allocate(0);

    /** The width is that of every value, or 0 if they vary. */
    DeltaStrings(Page page, int width) {
        this.width = width;
        Slice rest = page.values();
        if (page.encoding() == Encoding.DELTA_BYTE_ARRAY) {
            RareEncodings.Integers prefixes = RareEncodings.sumDeltas(rest, page.count(), 4);
            prefixLengths = prefixes.values();
            rest = prefixes.rest();
        } else {
            prefixLengths = null;
        }
        RareEncodings.Integers lengths = RareEncodings.sumDeltas(rest, page.count(), 4);
        suffixLengths = lengths.values();
        suffixes = lengths.rest();
        suffixAt = suffixes.from();
        MalformedException.check(
                prefixLengths == null || prefixLengths.length() == suffixLengths.length(),
                "prefixes and suffixes differ in number");
    }

    /** Some more values, or none at the end of the page. */
    Slice nextAsPlain() {
        int lengthBytes = width > 0 ? 0 : 4;
        int end = next;
        long total = 0;
        long suffixRoom = (long) suffixes.to() - suffixAt;
        for (int before = previous.length(); end < suffixLengths.length() / 4 && total < PIECE_BYTES; end++) {
            int prefix = prefixLength(end);
            int suffix = suffixLength(end);
            suffixRoom -= suffix;
            MalformedException.check(
                    prefix >= 0 && prefix <= before && suffix >= 0 && suffixRoom >= 0, "a value's length is damaged");
            before = prefix + suffix;
            MalformedException.check(width == 0 || before == width, "a value is not of the fixed length");
            total += lengthBytes + before;
        }
        Slice plain = Slice.allocate(total);
        for (int at = lengthBytes; next < end; next++) {
            int prefix = prefixLength(next);
            int suffix = suffixLength(next);
            if (lengthBytes > 0) {
                Bytes.putInt(plain.bytes(), at - lengthBytes, prefix + suffix);
            }
            System.arraycopy(previous.bytes(), previous.from(), plain.bytes(), at, prefix);
            System.arraycopy(suffixes.bytes(), suffixAt, plain.bytes(), at + prefix, suffix);
            previous = new Slice(plain.bytes(), at, at + prefix + suffix);
            suffixAt += suffix;
            at += prefix + suffix + lengthBytes;
        }
        return plain;
    }

    private int prefixLength(int value) {
        return prefixLengths == null ? 0 : Bytes.getInt(prefixLengths.bytes(), prefixLengths.from() + 4 * value);
    }

    private int suffixLength(int value) {
        return Bytes.getInt(suffixLengths.bytes(), suffixLengths.from() + 4 * value);
    }
}
