package io.millrace.compression;

import net.jpountz.lz4.LZ4Factory;

/** lz4-java, in native code wherever it has some. Using this class loads that code. */
public final class Lz4Library {
    public static final LZ4Factory FACTORY = load();

    private Lz4Library() {}

    /** The library's own choice is plain Java unless the system class loader loaded it, as in no job jar. */
    private static LZ4Factory load() {
        try {
            return LZ4Factory.nativeInstance();
        } catch (LinkageError | AssertionError | UnsupportedOperationException noNativeCode) {
            return LZ4Factory.safeInstance();
        }
    }
}
