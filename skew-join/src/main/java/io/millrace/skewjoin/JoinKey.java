package io.millrace.skewjoin;

import io.millrace.columnar.batch.Bytes;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * The map output key of a hand-written join: the user's key as bytes, with the side and the bucket that a {@link
 * SkewRouter} gave the row. One call of the reducer gets the rows of one key in one bucket, the right side's first, and
 * {@link #side()} follows the value in hand.
 */
public final class JoinKey implements WritableComparable<JoinKey> {
    private static final int BUCKET_BYTES = Integer.BYTES;

    static {
        WritableComparator.define(JoinKey.class, new Comparison(0));
    }

    /** The bucket, the user's key, and 0 for the right side or 1 for the left. That is also the sort order. */
    private final BytesWritable content = new BytesWritable();

    /** Compares serialised keys without their last few bytes. */
    private static class Comparison extends WritableComparator {
        private final int ignoredBytes;

        Comparison(int ignoredBytes) {
            super(JoinKey.class);
            this.ignoredBytes = ignoredBytes;
        }

        /** The leading length takes part, so that a key's two sides stay together whatever other keys start like it. */
        @Override
        public int compare(byte[] a, int aFrom, int aLength, byte[] b, int bFrom, int bLength) {
            return compareBytes(a, aFrom, aLength - ignoredBytes, b, bFrom, bLength - ignoredBytes);
        }
    }

    /** Groups a key's two sides. Hadoop makes it by reflection. */
    static final class Grouping extends Comparison {
        Grouping() {
            super(1);
        }
    }

    /** The side that the current value came from. */
    public Side side() {
        return content.getBytes()[content.getLength() - 1] == 0 ? Side.RIGHT : Side.LEFT;
    }

    /** Fills {@code key}, which is of the class that the mappers routed, with the user's key. */
    public void readKey(Writable key) throws IOException {
        key.readFields(new DataInputStream(
                new ByteArrayInputStream(content.getBytes(), BUCKET_BYTES, content.getLength() - BUCKET_BYTES - 1)));
    }

    void set(int bucket, byte[] key, int length, Side side) {
        content.setSize(BUCKET_BYTES + length + 1);
        Bytes.putInt(content.getBytes(), 0, bucket);
        System.arraycopy(key, 0, content.getBytes(), BUCKET_BYTES, length);
        content.getBytes()[BUCKET_BYTES + length] = (byte) (side == Side.RIGHT ? 0 : 1);
    }

    int bucket() {
        return Bytes.getInt(content.getBytes(), 0);
    }

    @Override
    public void write(DataOutput out) throws IOException {
        content.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        content.readFields(in);
    }

    @Override
    public int compareTo(JoinKey other) {
        int byLength = Integer.compare(content.getLength(), other.content.getLength());
        return byLength != 0 ? byLength : content.compareTo(other.content);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JoinKey key && content.equals(key.content);
    }

    @Override
    public int hashCode() {
        return content.hashCode();
    }
}
