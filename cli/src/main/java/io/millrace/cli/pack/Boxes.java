package io.millrace.cli.pack;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import java.util.Objects;
import org.objectweb.asm.Type;

/** The primitive types and their wrappers. */
final class Boxes {
    private static final BiMap<Type, Type> BY_PRIMITIVE = ImmutableBiMap.of(
            Type.BOOLEAN_TYPE, Type.getType(Boolean.class),
            Type.CHAR_TYPE, Type.getType(Character.class),
            Type.BYTE_TYPE, Type.getType(Byte.class),
            Type.SHORT_TYPE, Type.getType(Short.class),
            Type.INT_TYPE, Type.getType(Integer.class),
            Type.LONG_TYPE, Type.getType(Long.class),
            Type.FLOAT_TYPE, Type.getType(Float.class),
            Type.DOUBLE_TYPE, Type.getType(Double.class));

    private Boxes() {}

    static boolean isPrimitive(Type type) {
        return BY_PRIMITIVE.containsKey(type);
    }

    static Type of(Type primitive) {
        return Objects.requireNonNull(BY_PRIMITIVE.get(primitive));
    }

    /** The primitive type that a wrapper holds, or {@code otherwise} for any other class. */
    static Type contentOf(Type type, Type otherwise) {
        return BY_PRIMITIVE.inverse().getOrDefault(type, otherwise);
    }
}
