package io.millrace.formats.arrow;

import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file stores it.
 *
 * @param type what it is read as; of no meaning unless it {@linkplain #obstacle() can be read}
 * @param width the bytes of a value or an offset, the elements of a fixed list, or the buffers of a foreign layout
 * @param parameter the nanoseconds in a time's unit, or a dictionary's id
 * @param children for a coded field, its codes and its dictionary's values
 * @param obstacle the name of a type within it that we have no equal of
 */
record StoredField(
        String name,
        Layout layout,
        DataType type,
        int width,
        long parameter,
        List<StoredField> children,
        @Nullable String obstacle)
        implements Serializable {
    /** How values lie in buffers. */
    enum Layout {
        NULL,
        BITS,
        SIGNED,
        UNSIGNED,
        FLOATING,
        DECIMAL,
        TIME,
        BYTES,
        FIXED_BYTES,
        VIEWS,
        LIST,
        FIXED_LIST,
        STRUCT,
        CODED,
        FOREIGN
    }

    /** The buffers that the field itself takes in a record batch, apart from the data of views. */
    int bufferCount() {
        return switch (layout) {
            case NULL -> 0;
            case FIXED_LIST, STRUCT -> 1;
            case BYTES -> 3;
            case FOREIGN -> width;
            default -> 2;
        };
    }
}
