package io.millrace.formats.json;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * What is expected at one place in the records.
 *
 * @param forms the {@link Forms} that a scalar may take
 * @param isInferred whether a value that does not fit shows a wrong guess, rather than a bad record
 * @param children as those of the type
 */
record Slot(DataType type, int forms, boolean isInferred, List<Slot> children) implements Serializable {
    /** A type that the user gave. Any scalar may also come as a string. */
    private static Slot given(DataType type) {
        int own = type.isNumeric() ? Forms.NUMBER : type.kind() == DataType.Kind.BOOLEAN ? Forms.BOOLEAN : 0;
        List<Slot> children = new ArrayList<>();
        for (Field child : type.children()) {
            children.add(given(child.type()));
        }
        return new Slot(type, type.kind() == DataType.Kind.STRING ? Forms.ANY : own | Forms.STRING, false, children);
    }

    static Slot inferred(DataType.Kind kind, List<String> names, List<Slot> children) {
        List<Field> fields = new ArrayList<>();
        for (Slot child : children) {
            fields.add(new Field(names.get(fields.size()), child.type()));
        }
        return new Slot(DataType.nested(kind, fields), 0, true, List.copyOf(children));
    }

    static Slot inferred(DataType type, int forms) {
        return new Slot(type, forms, true, List.of());
    }

    /** This record with the given columns in place of the inferred ones. If all are given, so is their order. */
    Slot withGiven(Schema given) {
        List<String> names = new ArrayList<>(type.childNames());
        List<Slot> slots = new ArrayList<>(children);
        List<Slot> givenSlots = new ArrayList<>();
        for (Field field : given.fields()) {
            Slot slot = given(field.type());
            givenSlots.add(slot);
            int column = names.indexOf(field.name());
            for (int other = 0; column < 0 && other < children.size(); other++) {
                String name = names.get(other);
                column = name.equalsIgnoreCase(field.name()) && !given.names().contains(name) ? other : -1;
            }
            if (column < 0) {
                names.add(field.name());
                slots.add(slot);
            } else {
                names.set(column, field.name());
                slots.set(column, slot);
            }
        }
        return names.size() == given.size()
                ? inferred(DataType.Kind.STRUCT, given.names(), givenSlots)
                : inferred(DataType.Kind.STRUCT, names, slots);
    }
}
