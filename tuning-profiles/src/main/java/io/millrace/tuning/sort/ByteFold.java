package io.millrace.tuning.sort;

import io.millrace.combiners.fold.FoldCombiner;
import io.millrace.combiners.fold.ValueFold;
import io.millrace.combiners.fold.ValueKind;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** A proved fold on serialised values, which it reads and writes where they lie. */
final class ByteFold {
    /** The longest value that {@link #write} makes: a vlong. */
    static final int MOST_VALUE_BYTES = 1 + Long.BYTES;

    private final ValueFold fold;
    private final ValueKind kind;

    private ByteFold(ValueFold fold) {
        this.fold = fold;
        kind = fold.kind();
    }

    /** Null unless the job's combiner is ours, and keys are equal exactly when their bytes are. */
    static @Nullable ByteFold of(JobConf job, KeyOrder order) {
        // The key comes first, so that other jobs need no class of the combiners module.
        return job.get(ValueFold.KEY) != null && order.isStandard() && FoldCombiner.isCombinerOf(job)
                ? ValueFold.of(job).map(ByteFold::new).orElse(null)
                : null;
    }

    /** Folds the second value into the first, unless the result does not fit the class, or the first one's length. */
    boolean foldInto(byte[] target, int at, byte[] bytes, int start) {
        if (kind == ValueKind.UNREAD) {
            return true;
        }
        long partial = read(target, at);
        long value = read(bytes, start);
        if (!fold.canMerge(partial, value)) {
            return false;
        }
        long merged = fold.merge(partial, value);
        if (hasVaryingLength() && WritableUtils.getVIntSize(merged) != Bytes.vintSize(target, at)) {
            return false;
        }
        write(target, at, merged);
        return true;
    }

    /**
     * For two values that {@link #foldInto} refused: writes their fold at the start of {@code result} and returns its
     * length, or 0 if both must stay.
     */
    int foldResized(byte[] first, int at, byte[] bytes, int start, byte[] result) {
        long partial = read(first, at);
        long value = read(bytes, start);
        if (!fold.canMerge(partial, value)) {
            return 0;
        }
        write(result, 0, fold.merge(partial, value));
        return Bytes.vintSize(result, 0);
    }

    private boolean hasVaryingLength() {
        return kind == ValueKind.VINT || kind == ValueKind.VLONG;
    }

    private long read(byte[] bytes, int at) {
        return switch (kind) {
            case INT -> Bytes.getInt(bytes, at);
            case LONG, DOUBLE -> Bytes.getLong(bytes, at);
            case BOOLEAN, BYTE -> bytes[at];
            case SHORT -> (bytes[at] << Byte.SIZE) | (bytes[at + 1] & 0xFF);
            case VINT, VLONG -> Bytes.getVLong(bytes, at);
            case FLOAT -> Double.doubleToLongBits(Float.intBitsToFloat(Bytes.getInt(bytes, at)));
            case UNREAD -> 0;
        };
    }

    private void write(byte[] bytes, int at, long number) {
        switch (kind) {
            case INT -> Bytes.putInt(bytes, at, (int) number);
            case LONG, DOUBLE -> Bytes.putLong(bytes, at, number);
            case BOOLEAN, BYTE -> bytes[at] = (byte) number;
            case SHORT -> {
                bytes[at] = (byte) (number >> Byte.SIZE);
                bytes[at + 1] = (byte) number;
            }
            case VINT, VLONG -> Bytes.putVLong(bytes, at, number);
            case FLOAT -> Bytes.putInt(bytes, at, Float.floatToIntBits((float) Double.longBitsToDouble(number)));
            case UNREAD -> {}
        }
    }
}
