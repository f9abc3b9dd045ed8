package io.millrace.tuning.sort;

import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.jspecify.annotations.Nullable;

/** How the job turns one class into bytes and back. The commonest Writables bypass the streams. */
final class Serial<T> {
    private static final int OTHER = 0;
    private static final int TEXT = 1;
    private static final int INT = 2;
    private static final int LONG = 3;
    private static final int DOUBLE = 4;
    private static final int BYTES = 5;
    private static final int NULL = 6;

    private final Class<T> type;
    private final Serialization<T> serialization;
    /** A number, as a switch on an enum costs two more loads for each record. */
    private final int kind;

    Serial(Class<T> type, SerializationFactory factory) throws IOException {
        this.type = type;
        serialization = factory.getSerialization(type);
        if (serialization == null) {
            throw new IOException("No entry of io.serializations accepts the map output class " + type.getName());
        }
        Class<?> serializationClass = serialization.getClass();
        kind = serializationClass == WritableSerialization.class ? kindOf(type) : OTHER;
    }

    private static int kindOf(Class<?> type) {
        if (type == Text.class) {
            return TEXT;
        } else if (type == IntWritable.class) {
            return INT;
        } else if (type == LongWritable.class) {
            return LONG;
        } else if (type == DoubleWritable.class) {
            return DOUBLE;
        } else if (type == BytesWritable.class) {
            return BYTES;
        }
        return type == NullWritable.class ? NULL : OTHER;
    }

    Class<T> type() {
        return type;
    }

    Writer<T> writerTo(ByteSink sink) throws IOException {
        Serializer<T> serializer = serialization.getSerializer(type);
        serializer.open(new DataOutputStream(sink));
        return new Writer<>(kind, serializer, sink);
    }

    Reader<T> reader() throws IOException {
        DataInputBuffer input = new DataInputBuffer();
        Deserializer<T> deserializer = serialization.getDeserializer(type);
        deserializer.open(input);
        return new Reader<>(kind, deserializer, input);
    }

    record Writer<T>(int kind, Serializer<T> serializer, ByteSink sink) {
        void write(T object) throws IOException {
            switch (kind) {
                case TEXT -> {
                    Text text = (Text) object;
                    sink.writeVInt(text.getLength());
                    sink.write(text.getBytes(), 0, text.getLength());
                }
                case INT -> sink.writeInt(((IntWritable) object).get());
                case LONG -> sink.writeLong(((LongWritable) object).get());
                case DOUBLE -> sink.writeLong(Double.doubleToLongBits(((DoubleWritable) object).get()));
                case BYTES -> {
                    BytesWritable bytes = (BytesWritable) object;
                    sink.writeInt(bytes.getLength());
                    sink.write(bytes.getBytes(), 0, bytes.getLength());
                }
                case NULL -> {}
                default -> serializer.serialize(object);
            }
        }
    }

    record Reader<T>(int kind, Deserializer<T> deserializer, DataInputBuffer input) {
        T read(@Nullable T reused, byte[] bytes, int start, int length) throws IOException {
            if (reused != null) {
                switch (kind) {
                    case TEXT -> {
                        int header = Bytes.vintSize(bytes, start);
                        ((Text) reused).set(bytes, start + header, length - header);
                        return reused;
                    }
                    case INT -> {
                        ((IntWritable) reused).set(Bytes.getInt(bytes, start));
                        return reused;
                    }
                    case LONG -> {
                        ((LongWritable) reused).set(Bytes.getLong(bytes, start));
                        return reused;
                    }
                    case DOUBLE -> {
                        ((DoubleWritable) reused).set(Double.longBitsToDouble(Bytes.getLong(bytes, start)));
                        return reused;
                    }
                    default -> {}
                }
            }
            input.reset(bytes, start, length);
            return deserializer.deserialize(reused);
        }
    }
}
