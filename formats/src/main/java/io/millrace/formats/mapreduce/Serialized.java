package io.millrace.formats.mapreduce;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.apache.hadoop.io.Writable;

/** Plans and splits as bytes. They only ever pass between a driver and its own tasks, which run the same jars. */
public final class Serialized {
    public static final ObjectInputFilter PLAN_CLASSES = ObjectInputFilter.Config.createFilter(
            "io.millrace.**;java.lang.*;java.util.*;java.math.*;java.time.*;java.net.URI;org.apache.hadoop.fs.Path;!*");

    private Serialized() {}

    public static byte[] toBytes(Serializable value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    public static <T> T fromBytes(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(PLAN_CLASSES);
            return type.cast(in.readObject());
        } catch (ClassNotFoundException missing) {
            throw new IOException("The task's jars differ from the driver's", missing);
        }
    }

    /** Writes a value as a field of a {@link Writable}. */
    public static void write(DataOutput out, Serializable value) throws IOException {
        byte[] bytes = toBytes(value);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static <T> T read(DataInput in, Class<T> type) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return fromBytes(bytes, type);
    }
}
