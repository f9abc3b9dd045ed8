package io.millrace.tuning.sort;

import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * A job's order of serialised keys. For Hadoop's own key classes under their own comparators it also gives prefixes,
 * which settle most comparisons without the keys. As safe for threads as the comparator is.
 */
public final class KeyOrder {
    private enum Kind {
        TEXT,
        BYTES,
        NULL,
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        LONG_DECREASING,
        VARIABLE_LONG,
        FLOAT,
        DOUBLE,
        CUSTOM
    }

    private final Kind kind;
    private final RawComparator<?> comparator;
    private final @Nullable WritableComparator objectComparator;

    private KeyOrder(Kind kind, RawComparator<?> comparator) {
        this.kind = kind;
        this.comparator = comparator;
        objectComparator = kind == Kind.CUSTOM ? ifComparingObjects(comparator) : null;
    }

    public static KeyOrder of(Class<?> keyClass, RawComparator<?> comparator) {
        return new KeyOrder(kindOf(keyClass, comparator), comparator);
    }

    /** Classes must match exactly: a subclass of either may order or serialise in any way. */
    private static Kind kindOf(Class<?> key, RawComparator<?> comparator) {
        Class<?> type = comparator.getClass();
        if (!(comparator instanceof WritableComparator writables) || writables.getKeyClass() != key) {
            return Kind.CUSTOM;
        } else if (type == Text.Comparator.class) {
            return Kind.TEXT;
        } else if (type == BytesWritable.Comparator.class) {
            return Kind.BYTES;
        } else if (type == IntWritable.Comparator.class) {
            return Kind.INT;
        } else if (type == LongWritable.Comparator.class) {
            return Kind.LONG;
        } else if (type == LongWritable.DecreasingComparator.class) {
            return Kind.LONG_DECREASING;
        } else if (type == NullWritable.Comparator.class) {
            return Kind.NULL;
        } else if (type == DoubleWritable.Comparator.class) {
            return Kind.DOUBLE;
        } else if (type == FloatWritable.Comparator.class) {
            return Kind.FLOAT;
        } else if (type == ShortWritable.Comparator.class) {
            return Kind.SHORT;
        } else if (type == ByteWritable.Comparator.class) {
            return Kind.BYTE;
        } else if (type == BooleanWritable.Comparator.class) {
            return Kind.BOOLEAN;
        } else if (type == WritableComparator.class && (key == VIntWritable.class || key == VLongWritable.class)) {
            return Kind.VARIABLE_LONG;
        }
        return Kind.CUSTOM;
    }

    /**
     * A number that never orders two keys against the comparator, when compared unsigned. Keys with equal prefixes may
     * still differ. It is 0 for every key under a custom comparator.
     */
    public long prefix(byte[] bytes, int start, int length) {
        if (isString()) {
            int header = headerSize(bytes, start);
            return Bytes.firstWord(bytes, start + header, length - header);
        }
        return switch (kind) {
            case TEXT, BYTES, NULL, CUSTOM -> 0;
            case BOOLEAN -> Bytes.firstWord(bytes, start, length);
            case BYTE, SHORT, INT, LONG -> Bytes.firstWord(bytes, start, length) ^ Long.MIN_VALUE;
            case LONG_DECREASING -> Bytes.getLong(bytes, start) ^ Long.MAX_VALUE;
            case VARIABLE_LONG -> Bytes.getVLong(bytes, start) ^ Long.MIN_VALUE;
            case FLOAT, DOUBLE -> {
                // Java writes one pattern for every NaN, and it lands above infinity, where Double.compare has it.
                long bits = Bytes.firstWord(bytes, start, length);
                yield bits ^ ((bits >> 63) | Long.MIN_VALUE);
            }
        };
    }

    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
        return comparator.compare(a, aStart, aLength, b, bStart, bLength);
    }

    /** Whether keys with equal prefixes are equal. */
    public boolean prefixIsWholeKey() {
        return isStandard() && !isString();
    }

    /** Whether prefixes mean anything. If so, keys are equal only when their bytes are. */
    boolean isStandard() {
        return kind != Kind.CUSTOM;
    }

    /** Whether keys are ordered as the unsigned bytes that follow their {@linkplain #headerSize header}. */
    boolean isString() {
        return kind == Kind.TEXT || kind == Kind.BYTES;
    }

    int headerSize(byte[] bytes, int start) {
        return kind == Kind.TEXT ? Bytes.vintSize(bytes, start) : Integer.BYTES;
    }

    /** The comparator, if all that it does with bytes is to read both keys and compare the objects. */
    @Nullable
    WritableComparator objectComparator() {
        return objectComparator;
    }

    private static @Nullable WritableComparator ifComparingObjects(RawComparator<?> comparator) {
        if (!(comparator instanceof WritableComparator writables)) {
            return null;
        }
        try {
            Class<?> owner = writables
                    .getClass()
                    .getMethod("compare", byte[].class, int.class, int.class, byte[].class, int.class, int.class)
                    .getDeclaringClass();
            return owner == WritableComparator.class ? writables : null;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("RawComparator declares this method", e);
        }
    }
}
