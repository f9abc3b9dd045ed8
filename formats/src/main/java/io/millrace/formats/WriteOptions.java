package io.millrace.formats;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How output files are written.
 *
 * @param options those of {@code --output-option}
 * @param declared the columns that a Delta table's files hold; empty for other formats
 */
public record WriteOptions(
        FileFormat format, FileCodec codec, Map<String, String> options, List<DeclaredColumn> declared)
        implements Serializable {
    public WriteOptions {
        options = Map.copyOf(options);
        declared = List.copyOf(declared);
    }

    public WriteOptions(FileFormat format, FileCodec codec, Map<String, String> options) {
        this(format, codec, options, List.of());
    }
}
