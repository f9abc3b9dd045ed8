package io.millrace.columnar.hash;

import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.Columns;

/** The hash functions. They depend on values alone, so every task and attempt agrees on them. */
final class Hashing {
    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashing() {}

    /** Spreads every input bit over the whole word. */
    static long mix(long value) {
        long mixed = (value ^ value >>> 32) * GOLDEN_RATIO;
        mixed = (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 32;
    }

    static long ofBytes(byte[] bytes, int from, int to) {
        long hash = (to - from) * GOLDEN_RATIO;
        int at = from;
        for (; to - at > Long.BYTES; at += Long.BYTES) {
            hash = (hash ^ Bytes.getLong(bytes, at)) * GOLDEN_RATIO;
            hash ^= hash >>> 31;
        }
        return mix(hash ^ Bytes.shortWord(bytes, at, to - at));
    }

    /** The slots for a table of this many keys. Small tables stay sparse, so that first probes nearly always hit. */
    static int slotCount(int keys) {
        long wanted = Math.max(Math.min(8L * keys, 1 << 16), 2L * keys);
        return Columns.checkLength(Long.highestOneBit(Math.max(wanted, 16)) << 1);
    }

    /** How many keys a table of this many slots takes before it has to grow. */
    static int keyLimit(int slots) {
        return slots <= 1 << 16 ? slots / 8 : slots / 2;
    }
}
