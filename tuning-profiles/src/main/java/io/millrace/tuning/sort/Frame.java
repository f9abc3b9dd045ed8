package io.millrace.tuning.sort;

/** A record as map output files and the store both hold it: the two lengths as vints, the key, the value. */
final class Frame {
    static final int MOST_HEADER_BYTES = 2 * Bytes.MAX_VINT_BYTES;

    private Frame() {}

    /** Returns where the key goes. */
    static int putHeader(byte[] bytes, int at, int keyLength, int valueLength) {
        return Bytes.putVInt(bytes, Bytes.putVInt(bytes, at, keyLength), valueLength);
    }

    static int keyLength(byte[] bytes, int at) {
        return Bytes.getVInt(bytes, at);
    }

    static int valueLength(byte[] bytes, int at) {
        return Bytes.getVInt(bytes, at + Bytes.vintSize(bytes, at));
    }

    static int keyStart(byte[] bytes, int at) {
        int second = at + Bytes.vintSize(bytes, at);
        return second + Bytes.vintSize(bytes, second);
    }

    static int valueStart(byte[] bytes, int at) {
        return keyStart(bytes, at) + keyLength(bytes, at);
    }
}
