package io.millrace.combiners;

/** A summary of any number of longs, in bounded memory. */
interface Sketch {
    void add(long[] items, int count);

    /** Adds what another sketch of the same kind and size wrote. */
    void merge(byte[] serialized);

    byte[] serialize();

    long retainedBytes();
}
