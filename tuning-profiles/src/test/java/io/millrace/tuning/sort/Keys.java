package io.millrace.tuning.sort;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.random.RandomGenerator;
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
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobConf;

/** Key classes with their orders, and keys that are hard on them. */
@SuppressWarnings("ImmutableEnumChecker")
enum Keys {
    TEXT(random -> new Text(string(random))),
    URL(random -> new Text("https://example.org/" + "path/".repeat(random.nextInt(40)) + random.nextInt(5000))),
    STAIRS(random -> new Text("a".repeat(random.nextInt(300)))),
    BYTES(random -> new BytesWritable(string(random))),
    NULL(random -> NullWritable.get()),
    BOOLEAN(random -> new BooleanWritable(random.nextBoolean())),
    BYTE(random -> new ByteWritable((byte) number(random))),
    SHORT(random -> new ShortWritable((short) number(random))),
    INT(random -> new IntWritable((int) number(random))),
    LONG(random -> new LongWritable(number(random))),
    VINT(random -> new VIntWritable((int) number(random))),
    VLONG(random -> new VLongWritable(number(random))),
    FLOAT(random -> new FloatWritable((float) real(random))),
    DOUBLE(random -> new DoubleWritable(real(random))),
    LONG_DECREASING(LONG.maker, LongWritable.DecreasingComparator.class),
    TEXT_REVERSED(TEXT.maker, Reversed.class),
    TEXT_BY_LENGTH(TEXT.maker, ByLength.class),
    PAIR(random -> new Pair(random.nextInt(-50, 50), random.nextInt(1000))),
    PAIR_BY_FIRST(PAIR.maker, ByFirst.class);

    private static final byte[] EDGE_BYTES = {0, 0, 1, 'a', 127, -128, -1};
    private static final long[] EDGE_NUMBERS = {
        0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE
    };
    private static final double[] EDGE_REALS = {
        0.0,
        -0.0,
        Double.NaN,
        Double.longBitsToDouble(-1),
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY,
        Double.MIN_VALUE
    };

    private final Function<RandomGenerator, Writable> maker;
    private final Class<? extends RawComparator<?>> comparator;

    Keys(Function<RandomGenerator, Writable> maker) {
        this(maker, null);
    }

    @SuppressWarnings("unchecked")
    Keys(Function<RandomGenerator, Writable> maker, Class<?> comparator) {
        this.maker = maker;
        this.comparator = (Class<? extends RawComparator<?>>) comparator;
    }

    /** The same key for the same number. */
    Writable key(long number) {
        return maker.apply(new SplittableRandom(number));
    }

    JobConf job(Class<?> valueClass, int megabytes) {
        JobConf job = MapSide.job(key(0).getClass(), valueClass, megabytes);
        if (comparator != null) {
            job.setOutputKeyComparatorClass(comparator);
        }
        return job;
    }

    private static byte[] string(RandomGenerator random) {
        byte[] bytes = new byte[random.nextInt(50) == 0 ? random.nextInt(100, 300) : random.nextInt(20)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
        }
        return bytes;
    }

    private static long number(RandomGenerator random) {
        return random.nextInt(20) == 0
                ? EDGE_NUMBERS[random.nextInt(EDGE_NUMBERS.length)]
                : random.nextLong() >> random.nextInt(64);
    }

    private static double real(RandomGenerator random) {
        return random.nextInt(20) == 0 ? EDGE_REALS[random.nextInt(EDGE_REALS.length)] : number(random) / 7.0;
    }

    /** A subclass of a comparator that has prefixes. */
    static final class Reversed extends Text.Comparator {
        @Override
        public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return super.compare(b, bStart, bLength, a, aStart, aLength);
        }
    }

    /** Holds many different keys equal. */
    static final class ByLength implements RawComparator<Text> {
        @Override
        public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return Integer.compare(aLength, bLength);
        }

        @Override
        public int compare(Text a, Text b) {
            return Integer.compare(a.getLength(), b.getLength());
        }
    }

    /** Has no raw comparator. */
    static final class Pair implements WritableComparable<Pair> {
        static final AtomicLong READS = new AtomicLong();

        private int first;
        private int second;

        Pair() {}

        Pair(int first, int second) {
            this.first = first;
            this.second = second;
        }

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(first);
            out.writeInt(second);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            READS.incrementAndGet();
            first = in.readInt();
            second = in.readInt();
        }

        @Override
        public int compareTo(Pair other) {
            return first != other.first ? Integer.compare(first, other.first) : Integer.compare(other.second, second);
        }
    }

    static final class ByFirst extends WritableComparator {
        ByFirst() {
            super(Pair.class, true);
        }

        @Override
        @SuppressWarnings("rawtypes")
        public int compare(WritableComparable a, WritableComparable b) {
            return Integer.compare(((Pair) a).first, ((Pair) b).first);
        }
    }
}
