package io.millrace.columnar.batch;

/**
 * Checks that bytes are UTF-8, several times as fast as a decoder. It is a state machine without branches: a state is a
 * shift, and each byte's word holds the next state for every state, in six bits at that shift.
 */
public final class Utf8Check {
    private static final int STATE_BITS = 63;

    // The state 0 is failure, which nothing leaves.
    private static final int BETWEEN = 6;
    private static final int ONE_MORE = 12;
    private static final int TWO_MORE = 18;
    private static final int THREE_MORE = 24;
    // These four keep out overlong forms, surrogates and numbers beyond U+10FFFF.
    private static final int AFTER_E0 = 30;
    private static final int AFTER_ED = 36;
    private static final int AFTER_F0 = 42;
    private static final int AFTER_F4 = 48;

    private static final long[] NEXT = new long[256];

    static {
        allow(BETWEEN, 0x00, 0x7F, BETWEEN);
        allow(BETWEEN, 0xC2, 0xDF, ONE_MORE);
        allow(BETWEEN, 0xE0, 0xE0, AFTER_E0);
        allow(BETWEEN, 0xE1, 0xEC, TWO_MORE);
        allow(BETWEEN, 0xED, 0xED, AFTER_ED);
        allow(BETWEEN, 0xEE, 0xEF, TWO_MORE);
        allow(BETWEEN, 0xF0, 0xF0, AFTER_F0);
        allow(BETWEEN, 0xF1, 0xF3, THREE_MORE);
        allow(BETWEEN, 0xF4, 0xF4, AFTER_F4);
        allow(ONE_MORE, 0x80, 0xBF, BETWEEN);
        allow(TWO_MORE, 0x80, 0xBF, ONE_MORE);
        allow(THREE_MORE, 0x80, 0xBF, TWO_MORE);
        allow(AFTER_E0, 0xA0, 0xBF, ONE_MORE);
        allow(AFTER_ED, 0x80, 0x9F, ONE_MORE);
        allow(AFTER_F0, 0x90, 0xBF, TWO_MORE);
        allow(AFTER_F4, 0x80, 0x8F, TWO_MORE);
    }

    private Utf8Check() {}

    public static boolean isAscii(byte[] bytes, int from, int to) {
        long bits = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            bits |= Bytes.getLong(bytes, at);
        }
        for (; at < to; at++) {
            bits |= bytes[at];
        }
        return (bits & Words.HIGH_BITS) == 0;
    }

    public static boolean isValid(byte[] bytes, int from, int to) {
        if (isAscii(bytes, from, to)) {
            return true;
        }
        long state = BETWEEN;
        for (int at = from; at < to; at++) {
            state = NEXT[bytes[at] & 0xFF] >>> state;
        }
        return (state & STATE_BITS) == BETWEEN;
    }

    /** Where the first malformed or unfinished character starts, or {@code to}. */
    public static int validUntil(byte[] bytes, int from, int to) {
        if (isValid(bytes, from, to)) {
            return to;
        }
        int valid = from;
        long state = BETWEEN;
        for (int at = from; at < to && state != 0; at++) {
            state = NEXT[bytes[at] & 0xFF] >>> state & STATE_BITS;
            valid = state == BETWEEN ? at + 1 : valid;
        }
        return valid;
    }

    private static void allow(int state, int firstByte, int lastByte, long next) {
        for (int value = firstByte; value <= lastByte; value++) {
            NEXT[value] |= next << state;
        }
    }
}
