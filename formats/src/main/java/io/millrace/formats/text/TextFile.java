package io.millrace.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.compression.SplittableCodecs;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileVersion;
import io.millrace.formats.ReadOptions;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A file of text.
 *
 * @param index its place in the table, which tells apart two mentions of one file
 * @param encoding the canonical name of its character set
 */
public record TextFile(int index, FileVersion version, String encoding, boolean compressed) implements Serializable {

    public static List<TextFile> of(Configuration conf, List<FileStatus> statuses, ReadOptions options) {
        String encoding =
                options.get("encoding").map(TextFile::charset).orElse(UTF_8).name();
        List<TextFile> files = new ArrayList<>(statuses.size());
        for (FileStatus status : statuses) {
            Path path = status.getPath();
            boolean compressed = SplittableCodecs.forFile(path, conf).isPresent();
            files.add(new TextFile(files.size(), FileVersion.of(status), encoding, compressed));
        }
        return files;
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "There is no encoding \"" + name
                            + "\". Give --encoding a name such as UTF-8, UTF-16 or windows-1252.",
                    unknown);
        }
    }

    public Path path() {
        return version.path();
    }

    public long length() {
        return version.length();
    }

    boolean isUtf8() {
        return encoding.equals(UTF_8.name());
    }

    /** Whether offsets in the text are offsets in the file. */
    public boolean isPlain() {
        return !compressed && isUtf8();
    }

    /** Opens a compressed file to find out. */
    boolean isSplittable(Configuration conf) throws IOException {
        return isUtf8() && (!compressed || SplittableCodecs.isSplittable(status(), conf));
    }

    FileStatus status() {
        return new FileStatus(length(), false, 0, 0, version.modifiedMillis(), path());
    }
}
