package io.millrace.formats;

/** The compression of an output file. */
public enum FileCodec {
    NONE,
    SNAPPY,
    LZ4,
    ZSTD,
    GZIP,
    BZIP2
}
