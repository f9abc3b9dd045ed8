package io.millrace.history;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A record class's components, under their names in JSON: {@code rowsIn} is {@code rows_in}. */
record RecordShape(Constructor<?> constructor, List<Part> parts, Map<String, Integer> indexes) {
    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    record Part(String name, RecordComponent component, boolean isNullable) {
        @Nullable
        Object of(Record record) {
            try {
                return component.getAccessor().invoke(record);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::inspect);
    }

    private static RecordShape inspect(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        List<Part> parts = new ArrayList<>();
        Map<String, Integer> indexes = new HashMap<>();
        for (RecordComponent component : components) {
            types[parts.size()] = component.getType();
            String name = component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            indexes.put(name, parts.size());
            parts.add(new Part(name, component, component.getAnnotatedType().isAnnotationPresent(Nullable.class)));
        }
        try {
            return new RecordShape(type.getConstructor(types), parts, indexes);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Negative for a name that no component has. */
    int indexOf(String name) {
        return indexes.getOrDefault(name, -1);
    }
}
