package io.millrace.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Hive's folder names, {@code column=value}, and the names that are no part of a table. */
public final class PartitionNames {
    private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
    private static final String BEING_COPIED = "._COPYING_";

    /** What Hive and Spark escape besides control characters. Others stay, so that all three spell a value alike. */
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007F";

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PartitionNames() {}

    /** Whether readers pass over this entry of a folder. A partition's column may start with an underscore. */
    public static boolean isHidden(FileStatus entry) {
        String name = entry.getPath().getName();
        return isHidden(name) && !(entry.isDirectory() && isPartition(name));
    }

    static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".") || name.endsWith(BEING_COPIED);
    }

    public static boolean isPartition(String folder) {
        return folder.indexOf('=') > 0 && !folder.startsWith(".") && !folder.endsWith(BEING_COPIED);
    }

    public static String column(String folder) {
        return unescape(folder, 0, folder.indexOf('='));
    }

    public static @Nullable String value(String folder) {
        int from = folder.indexOf('=') + 1;
        return folder.substring(from).equals(NULL_VALUE) ? null : unescape(folder, from, folder.length());
    }

    /** One visible path component, whatever the column and the value hold. */
    public static String of(String column, @Nullable String value) {
        String name = escape(column, column.startsWith(".") ? 0 : -1) + "=";
        if (value == null) {
            return name + NULL_VALUE;
        }
        boolean looksReserved = value.equals(NULL_VALUE) || value.endsWith(BEING_COPIED);
        return name + escape(value, looksReserved ? value.length() - 1 : -1);
    }

    private static String escape(String text, int alsoAt) {
        StringBuilder escaped = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (at == alsoAt || letter < ' ' || ESCAPED.indexOf(letter) >= 0) {
                escaped.append('%').append(HEX.toHexDigits((byte) letter));
            } else {
                escaped.append(letter);
            }
        }
        return escaped.toString();
    }

    /** Hive escapes ASCII only. Arrow and DuckDB escape the bytes of UTF-8, of which that is a special case. */
    private static String unescape(String folder, int from, int to) {
        String text = folder.substring(from, to);
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = text.getBytes(UTF_8);
        int length = 0;
        for (int at = 0; at < bytes.length; length++) {
            if (bytes[at] == '%'
                    && at + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                bytes[length] =
                        (byte) (HexFormat.fromHexDigit(bytes[at + 1]) * 16 + HexFormat.fromHexDigit(bytes[at + 2]));
                at += 3;
            } else {
                bytes[length] = bytes[at++];
            }
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString();
        } catch (CharacterCodingException e) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    "The %-escapes in the partition folder " + folder + " are not UTF-8. Rename it, writing a percent"
                            + " sign as %25.",
                    e);
        }
    }
}
