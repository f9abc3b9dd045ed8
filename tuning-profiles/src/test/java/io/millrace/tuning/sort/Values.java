package io.millrace.tuning.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Random;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Reducer;

/** Value classes, and combiners that add numbers and join strings. Joining shows the order of the values. */
enum Values {
    INT,
    LONG,
    DOUBLE,
    VLONG,
    TEXT,
    BYTES,
    NULL;

    Writable value(int number) {
        return switch (this) {
            case INT -> new IntWritable(number);
            case LONG -> new LongWritable(number * 0x1_0000_0001L);
            case DOUBLE -> new DoubleWritable(number);
            case VLONG -> new VLongWritable(number);
            case TEXT -> new Text(number + ";");
            case BYTES -> new BytesWritable((number + ";").repeat(number % 4).getBytes(UTF_8));
            case NULL -> NullWritable.get();
        };
    }

    /** A value of this many bytes, if the class has one. */
    Writable large(int bytes) {
        byte[] content = new byte[bytes];
        new Random(bytes).nextBytes(content);
        return this == TEXT ? new Text(content) : this == BYTES ? new BytesWritable(content) : value(1);
    }

    /** Spoils each value once it has used it, as a combiner may. */
    static Writable fold(Iterator<Writable> values) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        long sum = 0;
        Writable value = null;
        while (values.hasNext()) {
            value = values.next();
            if (value instanceof IntWritable number) {
                sum += number.get();
                number.set(-1);
            } else if (value instanceof LongWritable number) {
                sum += number.get();
                number.set(-1);
            } else if (value instanceof DoubleWritable number) {
                sum += (long) number.get();
                number.set(-1);
            } else if (value instanceof VLongWritable number) {
                sum += number.get();
                number.set(-1);
            } else if (value instanceof Text text) {
                joined.write(text.getBytes(), 0, text.getLength());
                text.set("spoilt");
            } else if (value instanceof BytesWritable bytes) {
                joined.write(bytes.getBytes(), 0, bytes.getLength());
                bytes.setSize(0);
            }
        }
        if (value instanceof IntWritable) {
            return new IntWritable((int) sum);
        } else if (value instanceof LongWritable) {
            return new LongWritable(sum);
        } else if (value instanceof DoubleWritable) {
            return new DoubleWritable((double) sum);
        } else if (value instanceof VLongWritable) {
            return new VLongWritable(sum);
        } else if (value instanceof Text) {
            return new Text(joined.toByteArray());
        }
        return value instanceof BytesWritable ? new BytesWritable(joined.toByteArray()) : value;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Rows wrap whole arrays.
    Writable read(ByteBuffer bytes) {
        Writable value = value(0);
        try {
            value.readFields(new DataInputStream(new ByteArrayInputStream(bytes.array())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return value;
    }

    static final class NewCombiner extends Reducer<Writable, Writable, Writable, Writable> {
        @Override
        protected void reduce(Writable key, Iterable<Writable> values, Context context)
                throws IOException, InterruptedException {
            context.write(key, fold(values.iterator()));
        }
    }

    static final class OldCombiner extends MapReduceBase
            implements org.apache.hadoop.mapred.Reducer<Writable, Writable, Writable, Writable> {
        @Override
        public void reduce(
                Writable key, Iterator<Writable> values, OutputCollector<Writable, Writable> output, Reporter reporter)
                throws IOException {
            output.collect(key, fold(values));
        }
    }
}
