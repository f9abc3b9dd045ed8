package io.millrace.formats.write;

import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the last suffixes of an output's name ask for. */
record OutputName(@Nullable FileFormat format, @Nullable FileCodec codec, boolean hasTabs) {
    static OutputName parse(String path) {
        String trimmed = path.toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
        String[] parts = trimmed.substring(trimmed.lastIndexOf('/') + 1).split("\\.", -1);
        int last = parts.length - 1;
        FileCodec outer = codecOf(suffix(parts, last));
        int formatAt = outer == null ? last : last - 1;
        FileFormat format = formatOf(suffix(parts, formatAt));
        // Spark puts the codec first, as in x.zstd.parquet.
        FileCodec codec = outer == null && format == FileFormat.PARQUET ? codecOf(suffix(parts, last - 1)) : outer;
        return new OutputName(format, codec, suffix(parts, formatAt).equals("tsv"));
    }

    /** Whether Parquet under this name would mislead its readers. */
    static boolean asksForForeignFormat(String path) {
        return path.toLowerCase(Locale.ROOT).matches(".+\\.(xlsx?|ods|orc|avro|xml|html|zip)/*");
    }

    private static String suffix(String[] parts, int index) {
        return index > 0 ? parts[index] : "";
    }

    private static @Nullable FileFormat formatOf(String suffix) {
        return switch (suffix) {
            case "parquet" -> FileFormat.PARQUET;
            case "csv", "tsv" -> FileFormat.CSV;
            case "jsonl", "ndjson", "json" -> FileFormat.JSONL;
            case "arrow", "feather", "ipc" -> FileFormat.ARROW;
            case "delta" -> FileFormat.DELTA;
            case "txt" -> FileFormat.TEXT;
            default -> null;
        };
    }

    private static @Nullable FileCodec codecOf(String suffix) {
        return switch (suffix) {
            case "gz", "bgz" -> FileCodec.GZIP;
            case "bz2" -> FileCodec.BZIP2;
            case "zst", "zstd" -> FileCodec.ZSTD;
            case "lz4" -> FileCodec.LZ4;
            case "snappy", "sz" -> FileCodec.SNAPPY;
            default -> null;
        };
    }
}
