package io.millrace.compression;

import java.io.IOException;

/** Bytes that break their format. The stream that meets this adds the file's name and the offset. */
final class Damage extends IOException {
    private static final long serialVersionUID = 1L;

    Damage(String what) {
        super(what);
    }

    Damage(String what, Throwable cause) {
        super(what, cause);
    }

    static Damage cutShort() {
        return new Damage("the file ends in the middle of a block");
    }

    static Damage wrongChecksum() {
        return new Damage("a checksum does not match");
    }
}
