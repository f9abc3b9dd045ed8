package io.millrace.combiners.fold;

import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;

/** The Writables whose values can be folded. Each value is handled as a long: a fraction as the bits of a double. */
public enum ValueKind {
    BOOLEAN(BooleanWritable.class, 0, 1),
    BYTE(ByteWritable.class, Byte.MIN_VALUE, Byte.MAX_VALUE),
    SHORT(ShortWritable.class, Short.MIN_VALUE, Short.MAX_VALUE),
    INT(IntWritable.class, Integer.MIN_VALUE, Integer.MAX_VALUE),
    VINT(VIntWritable.class, Integer.MIN_VALUE, Integer.MAX_VALUE),
    LONG(LongWritable.class, Long.MIN_VALUE, Long.MAX_VALUE),
    VLONG(VLongWritable.class, Long.MIN_VALUE, Long.MAX_VALUE),
    FLOAT(FloatWritable.class, 0, 0),
    DOUBLE(DoubleWritable.class, 0, 0),
    /** Values that nobody reads. */
    UNREAD(Writable.class, 0, 0);

    private final Class<? extends Writable> type;
    private final long least;
    private final long greatest;

    ValueKind(Class<? extends Writable> type, long least, long greatest) {
        this.type = type;
        this.least = least;
        this.greatest = greatest;
    }

    public Class<? extends Writable> type() {
        return type;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean holds(long integer) {
        return integer >= least && integer <= greatest;
    }

    long get(Object value) {
        return switch (this) {
            case BOOLEAN -> ((BooleanWritable) value).get() ? 1 : 0;
            case BYTE -> ((ByteWritable) value).get();
            case SHORT -> ((ShortWritable) value).get();
            case INT -> ((IntWritable) value).get();
            case VINT -> ((VIntWritable) value).get();
            case LONG -> ((LongWritable) value).get();
            case VLONG -> ((VLongWritable) value).get();
            case FLOAT -> Double.doubleToLongBits(((FloatWritable) value).get());
            case DOUBLE -> Double.doubleToLongBits(((DoubleWritable) value).get());
            case UNREAD -> 0;
        };
    }

    void set(Object value, long number) {
        switch (this) {
            case BOOLEAN -> ((BooleanWritable) value).set(number != 0);
            case BYTE -> ((ByteWritable) value).set((byte) number);
            case SHORT -> ((ShortWritable) value).set((short) number);
            case INT -> ((IntWritable) value).set((int) number);
            case VINT -> ((VIntWritable) value).set((int) number);
            case LONG -> ((LongWritable) value).set(number);
            case VLONG -> ((VLongWritable) value).set(number);
            case FLOAT -> ((FloatWritable) value).set((float) Double.longBitsToDouble(number));
            case DOUBLE -> ((DoubleWritable) value).set(Double.longBitsToDouble(number));
            case UNREAD -> {}
        }
    }
}
