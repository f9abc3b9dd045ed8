package io.millrace.tuning.sort;

/**
 * A record to be sorted, in a long: 32 bits that the sorter uses as it likes, the record's address, and whether it
 * starts a chain. Addresses rise in the order of emission.
 */
final class Entry {
    private Entry() {}

    static long of(int address, boolean chained) {
        return (long) address << 1 | (chained ? 1 : 0);
    }

    static int address(long entry) {
        return (int) entry >>> 1;
    }

    static boolean isChained(long entry) {
        return (entry & 1) != 0;
    }

    static int tag(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    static long withTag(long entry, int tag) {
        return (long) tag << Integer.SIZE | (entry & 0xFFFF_FFFFL);
    }
}
