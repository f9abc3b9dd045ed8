package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Bytes;
import io.millrace.formats.MalformedException;
import java.util.Arrays;

/** Decodes Parquet's mix of repeated and bit-packed runs, which holds levels, dictionary codes and booleans. */
final class HybridDecoder {
    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;
    private int nextRun;
    private int runLeft;
    private boolean repeats;
    private int repeated;
    private long packedBit;

    HybridDecoder(Slice runs, int width) {
        MalformedException.check(width >= 0 && width <= Integer.SIZE, "a bit width is over 32");
        this.bytes = runs.bytes();
        this.end = runs.to();
        this.width = width;
        this.mask = (1L << width) - 1;
        this.nextRun = runs.from();
    }

    /** Single bits without run headers, lowest first, as in PLAIN booleans. */
    static HybridDecoder ofBits(Slice bits) {
        HybridDecoder decoder = new HybridDecoder(bits, 1);
        decoder.startPacked(bits.length());
        return decoder;
    }

    /** Values without run headers, highest bit first, as in the deprecated BIT_PACKED levels. */
    static HybridDecoder ofBitsFromTop(Slice bits, int width) {
        Slice reversed = Slice.allocate(bits.length() + (long) width);
        for (long bit = 0; bit < 8L * bits.length(); bit++) {
            int set = (bits.bytes()[bits.from() + (int) (bit >>> 3)] >> (7 - (int) (bit & 7))) & 1;
            long place = bit - 2 * (bit % width) + width - 1;
            reversed.bytes()[(int) (place >>> 3)] |= (byte) (set << (int) (place & 7));
        }
        HybridDecoder decoder = new HybridDecoder(reversed, width);
        decoder.startPacked(reversed.length() / width);
        return decoder;
    }

    /** No value is greater than this. */
    long maxValue() {
        return mask;
    }

    /** How many of the next values are known, without unpacking any, to equal this one. */
    int repeatsOf(int value) {
        startRunIfNeeded();
        return repeats && repeated == value ? runLeft : 0;
    }

    void read(int[] target, int from, int count) {
        for (int at = from, to = from + count; at < to; ) {
            startRunIfNeeded();
            int step = Math.min(runLeft, to - at);
            if (repeats) {
                Arrays.fill(target, at, at + step, repeated);
            } else {
                unpack(target, at, at + step);
            }
            runLeft -= step;
            at += step;
        }
    }

    /** For single bits: reads so many, lists the places of those that are set, and returns how many are. */
    int readPlacesOfOnes(int[] places, int count) {
        int found = 0;
        for (int at = 0; at < count; ) {
            startRunIfNeeded();
            int step = Math.min(runLeft, count - at);
            if (repeats) {
                for (int i = 0; i < step * repeated; i++) {
                    places[found++] = at + i;
                }
            } else {
                step = Math.min(step, Long.SIZE - Byte.SIZE);
                long word = Bytes.getLong(bytes, (int) (packedBit >>> 3)) >>> (packedBit & 7);
                for (long ones = word & ((1L << step) - 1); ones != 0; ones &= ones - 1) {
                    places[found++] = at + Long.numberOfTrailingZeros(ones);
                }
                packedBit += step;
            }
            runLeft -= step;
            at += step;
        }
        return found;
    }

    void skip(int count) {
        for (int left = count; left > 0; ) {
            startRunIfNeeded();
            int step = Math.min(runLeft, left);
            packedBit += (long) step * width;
            runLeft -= step;
            left -= step;
        }
    }

    private void startRunIfNeeded() {
        while (runLeft == 0) {
            long header = 0;
            int shift = 0;
            byte next;
            do {
                MalformedException.check(nextRun < end && shift < Integer.SIZE, "a page has too few values");
                next = bytes[nextRun++];
                header |= (next & 0x7FL) << shift;
                shift += 7;
            } while (next < 0);
            if ((header & 1) == 0) {
                startRepeated(header >>> 1);
            } else {
                startPacked(header >>> 1);
            }
        }
    }

    private void startRepeated(long count) {
        int valueBytes = (width + 7) / 8;
        long value = Bytes.getLong(bytes, nextRun) & ((1L << (8 * valueBytes)) - 1);
        nextRun += valueBytes;
        MalformedException.check(nextRun <= end && value <= mask, "a repeated value is damaged");
        repeats = true;
        repeated = (int) value;
        runLeft = (int) Math.min(count, Integer.MAX_VALUE);
    }

    private void startPacked(long groupsOfEight) {
        // Some writers leave out the padding of the last group.
        long length = Math.min(groupsOfEight * width, end - nextRun);
        repeats = false;
        runLeft = (int)
                Math.min(length == groupsOfEight * width ? 8 * groupsOfEight : 8 * length / width, Integer.MAX_VALUE);
        packedBit = 8L * nextRun;
        nextRun += (int) length;
    }

    private void unpack(int[] target, int from, int to) {
        int at = from;
        while (at < to && (packedBit & 7) != 0) {
            target[at++] = unpackOne();
        }
        int groups = (to - at) / 8;
        int offset = (int) (packedBit >>> 3);
        if (width <= 8) {
            unpackNarrow(offset, target, at, groups);
        } else if (width <= 16) {
            unpackMiddling(offset, target, at, groups);
        } else {
            unpackWide(offset, target, at, groups);
        }
        packedBit += 8L * groups * width;
        for (at += 8 * groups; at < to; at++) {
            target[at] = unpackOne();
        }
    }

    private int unpackOne() {
        long word = Bytes.getLong(bytes, (int) (packedBit >>> 3)) >>> (packedBit & 7);
        packedBit += width;
        return (int) (word & mask);
    }

    /** Eight values lie in one word. */
    private void unpackNarrow(int offset, int[] target, int from, int groups) {
        byte[] source = bytes;
        int bits = width;
        int low = (int) mask;
        for (int at = from, to = from + 8 * groups, in = offset; at < to; at += 8, in += bits) {
            long word = Bytes.getLong(source, in);
            spreadFour(word, bits, low, target, at);
            spreadFour(word >>> (4 * bits), bits, low, target, at + 4);
        }
    }

    /** Four values lie in one word. */
    private void unpackMiddling(int offset, int[] target, int from, int groups) {
        byte[] source = bytes;
        int bits = width;
        int low = (int) mask;
        for (int at = from, to = from + 8 * groups, in = offset; at < to; at += 8, in += bits) {
            spreadFour(Bytes.getLong(source, in), bits, low, target, at);
            spreadFour(Bytes.getLong(source, in + bits / 2) >>> (4 * (bits & 1)), bits, low, target, at + 4);
        }
    }

    private void unpackWide(int offset, int[] target, int from, int groups) {
        byte[] source = bytes;
        int bits = width;
        int low = (int) mask;
        long bit = 8L * offset;
        for (int at = from, to = from + 8 * groups; at < to; at++, bit += bits) {
            target[at] = (int) (Bytes.getLong(source, (int) (bit >>> 3)) >>> (bit & 7)) & low;
        }
    }

    private static void spreadFour(long word, int bits, int low, int[] target, int at) {
        target[at] = (int) word & low;
        target[at + 1] = (int) (word >>> bits) & low;
        target[at + 2] = (int) (word >>> (2 * bits)) & low;
        target[at + 3] = (int) (word >>> (3 * bits)) & low;
    }
}
