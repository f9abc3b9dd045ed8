package io.millrace.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.compression.SplittableCodecs;
import io.millrace.core.ErrorCode;
import io.millrace.core.LocalChecksums;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Tells from a file's first bytes what it holds. */
final class FileHead {
    private static final int BYTES = 4096;
    private static final String EXPORT = "which cannot be read. Export it as Parquet or CSV.";

    /** @param bytes how such a file starts, one character for each byte */
    private record Magic(String bytes, String description) {}

    private static final List<Magic> FOREIGN = List.of(
            new Magic("ORC", "an ORC file"),
            new Magic("Obj\1", "an Avro file"),
            new Magic("SEQ", "a Hadoop SequenceFile"),
            new Magic("RCF", "a Hive RCFile"),
            new Magic("PK\3\4", "a spreadsheet or another ZIP archive"),
            new Magic("\320\317\021\340", "a spreadsheet or another Office document"),
            new Magic("SQLite format 3", "an SQLite database"),
            new Magic("FEA1", "a Feather file of version 1"),
            new Magic("\375" + "7zXZ", "compressed with xz"),
            new Magic("\211LZO", "compressed with LZO"));

    /** Described by the suffix that such a file needs. */
    private static final List<Magic> COMPRESSED = List.of(
            new Magic("\037\213", ".gz"),
            new Magic("BZh", ".bz2"),
            new Magic("\050\265\057\375", ".zst"),
            new Magic("\004\042\115\030", ".lz4"),
            new Magic("\377\6\0\0sNaPpY", ".sz"));

    private final Path path;
    private final String head;

    private FileHead(Path path, InputStream in) throws IOException {
        this.path = path;
        this.head = new String(in.readNBytes(BYTES), ISO_8859_1);
    }

    /** The start of a file's content, decompressed if its name asks for that. */
    static FileHead read(Configuration conf, Path path) throws IOException {

        try (FSDataInputStream in = LocalChecksums.bypassedFor(path, conf).open(path)) {
            FileHead stored = new FileHead(path, in);
            // Names like x.parquet.gz and x.orc.snappy tell of the compression inside the file.
            Optional<CompressionCodec> codec = SplittableCodecs.forFile(path, conf);
            if (codec.isEmpty() || stored.columnar() != null || stored.find(FOREIGN) != null) {
                return stored;
            }
            in.seek(0);
            try (InputStream text = codec.get().createInputStream(in)) {
                FileHead content = new FileHead(path, text);
                if (content.columnar() != null) {
                    throw content.refusal("is a columnar file that was compressed as a whole. Decompress it first.");
                }
                return content;
            }
        }
    }

    /** The format, if it is one that names itself. */
    @Nullable
    FileFormat columnar() {
        if ((head.startsWith("PAR1") || head.startsWith("PARE")) && (isBinary() || !hasAny("\r\n"))) {
            return FileFormat.PARQUET;
        }
        return head.startsWith("ARROW1\0") || head.startsWith("\377\377\377\377") ? FileFormat.ARROW : null;
    }

    /** Refuses by name the files that are known not to be text. */
    void refuseForeign() {
        Magic foreign = find(FOREIGN);
        if (foreign != null) {
            throw refusal("is " + foreign.description() + ", " + EXPORT);
        }
        Magic compressed = find(COMPRESSED);
        if (compressed != null) {
            throw refusal("is compressed, which its name does not show. Make it end in " + compressed.description()
                    + ", once.");
        }
    }

    /** The format of a text file whose name tells nothing; null if it holds only white space. */
    @Nullable
    FileFormat textual(boolean hasEncoding) {
        boolean marksUtf16 = head.startsWith("\377\376") || head.startsWith("\376\377");
        if (head.indexOf(0) >= 0 && !hasEncoding && !marksUtf16) {
            throw refusal(
                    "is binary, and neither Parquet nor Arrow. If it is text, give --input-format or --encoding.");
        }
        String text = head.replaceFirst("^(\357\273\277|\377\376|\376\377)", "")
                .replace("\0", "")
                .strip();
        if (text.isEmpty()) {
            return null;
        }
        if (Pattern.compile("(\\[\\s*)?\\{\\s*[\"}]").matcher(text).lookingAt()) {
            return FileFormat.JSONL;
        }
        return hasAny(",;\t|\1") ? FileFormat.CSV : FileFormat.TEXT;
    }

    /** Text may start with any letters, as a column ORCID does, so a mark counts only among bytes that are no text. */
    private @Nullable Magic find(List<Magic> kinds) {
        for (Magic magic : kinds) {
            if (head.startsWith(magic.bytes()) && isBinary()) {
                return magic;
            }
        }
        return null;
    }

    /** Hive separates the fields of its text files with the bytes 1 to 3. */
    private boolean isBinary() {
        return head.chars().anyMatch(unit -> unit == 0 || (unit > 3 && unit < '\t') || (unit > '\r' && unit < 26));
    }

    private boolean hasAny(String marks) {
        return head.chars().anyMatch(unit -> marks.indexOf(unit) >= 0);
    }

    private MillraceException refusal(String problem) {
        return new MillraceException(ErrorCode.UNSUPPORTED_FILE, path + " " + problem);
    }
}
