package io.millrace.jobs.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** Plans and splits as bytes. They only ever pass between a driver and its own tasks, which run the same jars. */
final class Serialized {
    private static final ObjectInputFilter PLAN_CLASSES = ObjectInputFilter.Config.createFilter(
            "io.millrace.**;java.lang.*;java.util.*;java.math.*;java.time.*;java.net.URI;!*");

    private Serialized() {}

    static byte[] toBytes(Serializable value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    static <T> T fromBytes(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(PLAN_CLASSES);
            return type.cast(in.readObject());
        } catch (ClassNotFoundException missing) {
            throw new IOException("The task's jars differ from the driver's", missing);
        }
    }
}
