package io.millrace.history;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A record class's components, under their names in JSON: {@code rowsIn} is {@code rows_in}. */
record RecordShape(Constructor<?> constructor, List<Part> parts) {
    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    record Part(String name, RecordComponent component) {
        @Nullable
        Object of(Record record) {
            try {
                return component.getAccessor().invoke(record);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }

        boolean isNullable() {
            return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
        }
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::inspect);
    }

    private static RecordShape inspect(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        List<Part> parts = new ArrayList<>();
        for (RecordComponent component : components) {
            types[parts.size()] = component.getType();
            parts.add(new Part(component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), component));
        }
        try {
            return new RecordShape(type.getConstructor(types), parts);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Negative for a name that no component has. */
    int indexOf(String name) {
        int index = parts.size() - 1;
        while (index >= 0 && !parts.get(index).name().equals(name)) {
            index--;
        }
        return index;
    }
}
