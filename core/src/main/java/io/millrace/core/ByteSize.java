package io.millrace.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them: {@code 64k}, {@code 256m}, {@code 2g}. Units are powers of 1024. */
public final class ByteSize {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    private static final String UNITS = "kmgt";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?");

    private ByteSize() {}

    /** Throws {@link IllegalArgumentException} for text that is no size. */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a size such as 64k, 256m or 2g");
        }
        int shift = size.group(2) == null ? 0 : 10 * (UNITS.indexOf(size.group(2)) + 1);
        return (long) Math.scalb(Double.parseDouble(size.group(1)), shift);
    }

    /** The shortest text that parses to exactly these bytes: {@code 256m}. */
    public static String exact(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(UNITS.length(), Long.numberOfTrailingZeros(bytes) / 10);
        return unit == 0 ? Long.toString(bytes) : (bytes >> (10 * unit)) + UNITS.substring(unit - 1, unit);
    }

    public static String format(long bytes) {
        if (bytes < KIB) {
            return bytes + " B";
        }
        int unit = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        long tenths = Math.round(Math.scalb(bytes * 10.0, -10 * unit));
        return tenths / 10 + "." + tenths % 10 + " " + Character.toUpperCase(UNITS.charAt(unit - 1)) + "iB";
    }
}
