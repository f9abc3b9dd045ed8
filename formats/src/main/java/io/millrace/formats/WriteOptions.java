package io.millrace.formats;

import java.io.Serializable;
import java.util.Map;

/** How output files are written. {@code options} are those of {@code --output-option}. */
public record WriteOptions(FileFormat format, FileCodec codec, Map<String, String> options) implements Serializable {
    public WriteOptions {
        options = Map.copyOf(options);
    }
}
