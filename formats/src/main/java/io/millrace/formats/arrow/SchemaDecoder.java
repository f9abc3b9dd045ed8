package io.millrace.formats.arrow;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.formats.MalformedException;
import io.millrace.formats.arrow.StoredField.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Arrow's description of one field as ours. */
final class SchemaDecoder {
    static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private static final int MAX_DEPTH = 100;

    private final org.apache.arrow.flatbuf.Field field;
    private final String name;
    private final List<StoredField> children = new ArrayList<>();

    private SchemaDecoder(org.apache.arrow.flatbuf.Field field, int depth) {
        MalformedException.check(depth <= MAX_DEPTH, "its types are nested more than " + MAX_DEPTH + " deep");
        this.field = field;
        name = Objects.requireNonNullElse(field.name(), "");
        for (int i = 0; i < field.childrenLength(); i++) {
            children.add(new SchemaDecoder(field.children(i), depth + 1).decode());
        }
    }

    static List<StoredField> decode(org.apache.arrow.flatbuf.Schema schema) {
        List<StoredField> fields = new ArrayList<>();
        for (int i = 0; i < schema.fieldsLength(); i++) {
            fields.add(new SchemaDecoder(schema.fields(i), 0).decode());
        }
        return fields;
    }

    private StoredField decode() {
        StoredField values = values();
        DictionaryEncoding dictionary = field.dictionary();
        if (dictionary == null) {
            return values;
        }
        Int index = dictionary.indexType();
        StoredField codes = index == null ? flat(Layout.SIGNED, DataType.INT, 4) : integer(index);
        return new StoredField(
                name, Layout.CODED, values.type(), 0, dictionary.id(), List.of(codes, values), values.obstacle());
    }

    private StoredField values() {
        return switch (field.typeType()) {
            case Type.Null -> flat(Layout.NULL, DataType.NULL, 0);
            case Type.Bool -> flat(Layout.BITS, DataType.BOOLEAN, 0);
            case Type.Int ->
                NarrowNumbers.isNarrowed(field) ? foreign(2, NarrowNumbers.NAME) : integer((Int) field.type(new Int()));
            case Type.FloatingPoint -> floating((FloatingPoint) field.type(new FloatingPoint()));
            case Type.Decimal -> decimal((Decimal) field.type(new Decimal()));
            case Type.Date ->
                ((Date) field.type(new Date())).unit() == DateUnit.DAY
                        ? flat(Layout.SIGNED, DataType.DATE, 4)
                        : time(DataType.DATE, TimeUnit.MILLISECOND);
            case Type.Timestamp -> timestamp((Timestamp) field.type(new Timestamp()));
            case Type.Utf8 -> flat(Layout.BYTES, DataType.STRING, 4);
            case Type.LargeUtf8 -> flat(Layout.BYTES, DataType.STRING, 8);
            case Type.Utf8View -> flat(Layout.VIEWS, DataType.STRING, 16);
            case Type.Binary -> flat(Layout.BYTES, DataType.BINARY, 4);
            case Type.LargeBinary -> flat(Layout.BYTES, DataType.BINARY, 8);
            case Type.BinaryView -> flat(Layout.VIEWS, DataType.BINARY, 16);
            case Type.FixedSizeBinary ->
                flat(
                        Layout.FIXED_BYTES,
                        DataType.BINARY,
                        ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth());
            case Type.List -> list(Layout.LIST, 4);
            case Type.LargeList -> list(Layout.LIST, 8);
            case Type.FixedSizeList ->
                list(Layout.FIXED_LIST, ((FixedSizeList) field.type(new FixedSizeList())).listSize());
            case Type.Map -> map();
            case Type.Struct_ -> struct();
            case Type.Time, Type.Duration, Type.Interval -> foreign(2);
            case Type.ListView, Type.LargeListView -> foreign(3);
            case Type.Union -> foreign(((Union) field.type(new Union())).mode() == UnionMode.Dense ? 2 : 1);
            case Type.RunEndEncoded -> foreign(0);
            default -> throw new MalformedException("column \"" + name + "\" has an unknown type");
        };
    }

    private StoredField integer(Int type) {
        List<DataType> widening =
                List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT, DataType.decimal(20, 0));
        int rank = List.of(8, 16, 32, 64).indexOf(type.bitWidth());
        MalformedException.check(rank >= 0, "an integer has an unknown width");
        return type.isSigned()
                ? flat(Layout.SIGNED, widening.get(rank), 1 << rank)
                : flat(Layout.UNSIGNED, widening.get(rank + 1), 1 << rank);
    }

    private StoredField floating(FloatingPoint type) {
        return type.precision() == Precision.DOUBLE
                ? flat(Layout.SIGNED, DataType.DOUBLE, 8)
                : flat(Layout.FLOATING, DataType.FLOAT, type.precision() == Precision.HALF ? 2 : 4);
    }

    private StoredField decimal(Decimal type) {
        if (type.precision() > DataType.MAX_PRECISION || type.scale() < 0 || type.scale() > type.precision()) {
            return foreign(2, "decimal(" + type.precision() + "," + type.scale() + ")");
        }
        MalformedException.check(List.of(32, 64, 128, 256).contains(type.bitWidth()), "a decimal has an unknown width");
        return flat(
                type.bitWidth() <= 64 ? Layout.SIGNED : Layout.DECIMAL,
                DataType.decimal(type.precision(), type.scale()),
                type.bitWidth() / 8);
    }

    private StoredField timestamp(Timestamp type) {
        String zone = type.timezone();
        return time(zone == null || zone.isEmpty() ? DataType.TIMESTAMP_NTZ : DataType.TIMESTAMP, type.unit());
    }

    private StoredField time(DataType type, short unit) {
        long nanos = new long[] {1_000_000_000, 1_000_000, 1_000, 1}[unit];
        return new StoredField(name, Layout.TIME, type, 8, nanos, List.of(), null);
    }

    private StoredField list(Layout layout, int width) {
        return nested(
                layout,
                width,
                DataType.Kind.LIST,
                List.of(new Field("element", children.get(0).type())));
    }

    /** A map is stored as a list of structs. */
    private StoredField map() {
        List<Field> entry = children.get(0).type().children();
        return nested(
                Layout.LIST,
                4,
                DataType.Kind.MAP,
                List.of(
                        new Field("key", entry.get(0).type()),
                        new Field("value", entry.get(1).type())));
    }

    private StoredField struct() {
        List<Field> fields = new ArrayList<>();
        for (StoredField child : children) {
            fields.add(new Field(child.name(), child.type()));
        }
        return nested(Layout.STRUCT, 0, DataType.Kind.STRUCT, fields);
    }

    private StoredField nested(Layout layout, int width, DataType.Kind kind, List<Field> fields) {
        String obstacle = null;
        for (StoredField child : children) {
            obstacle = obstacle == null ? child.obstacle() : obstacle;
        }
        return new StoredField(name, layout, DataType.nested(kind, fields), width, 0, children, obstacle);
    }

    private StoredField flat(Layout layout, DataType type, int width) {
        return new StoredField(name, layout, type, width, 0, List.of(), null);
    }

    private StoredField foreign(int buffers) {
        return foreign(buffers, Type.name(field.typeType()));
    }

    private StoredField foreign(int buffers, String typeName) {
        return new StoredField(name, Layout.FOREIGN, DataType.NULL, buffers, 0, children, typeName);
    }
}
