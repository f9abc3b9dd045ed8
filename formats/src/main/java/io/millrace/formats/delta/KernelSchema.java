package io.millrace.formats.delta;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.DeclaredColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Delta's types as ours, and ours as Delta's. */
final class KernelSchema {
    private static final String STORED_NAME = "delta.columnMapping.physicalName";
    private static final String ID = "delta.columnMapping.id";

    private static final Map<String, DataType> PRIMITIVES = Map.ofEntries(
            Map.entry("boolean", DataType.BOOLEAN),
            Map.entry("byte", DataType.TINYINT),
            Map.entry("short", DataType.SMALLINT),
            Map.entry("integer", DataType.INT),
            Map.entry("long", DataType.BIGINT),
            Map.entry("float", DataType.FLOAT),
            Map.entry("double", DataType.DOUBLE),
            Map.entry("string", DataType.STRING),
            Map.entry("binary", DataType.BINARY),
            Map.entry("date", DataType.DATE),
            Map.entry("timestamp", DataType.TIMESTAMP),
            Map.entry("timestamp_ntz", DataType.TIMESTAMP_NTZ));

    private KernelSchema() {}

    /** @param mapped whether column mapping is on; without it, what the fields say of it does not count */
    static List<DeclaredColumn> columns(StructType struct, boolean mapped) {
        List<DeclaredColumn> columns = new ArrayList<>();
        for (StructField field : struct.fields()) {
            FieldMetadata metadata = field.getMetadata();
            columns.add(column(
                    field.getName(),
                    mapped ? metadata.getString(STORED_NAME) : field.getName(),
                    mapped ? Math.toIntExact(metadata.getLong(ID)) : DeclaredColumn.NO_ID,
                    field.getDataType(),
                    !field.isNullable(),
                    mapped));
        }
        return columns;
    }

    private static DeclaredColumn column(
            String name,
            String storedName,
            int id,
            io.delta.kernel.types.DataType type,
            boolean required,
            boolean mapped) {
        List<DeclaredColumn> children;
        DataType.Kind kind;
        if (type instanceof StructType struct) {
            kind = DataType.Kind.STRUCT;
            children = columns(struct, mapped);
        } else if (type instanceof ArrayType list) {
            kind = DataType.Kind.LIST;
            children = List.of(part("element", list.getElementType(), !list.containsNull(), mapped));
        } else if (type instanceof MapType map) {
            kind = DataType.Kind.MAP;
            children = List.of(
                    part("key", map.getKeyType(), true, mapped),
                    part("value", map.getValueType(), !map.isValueContainsNull(), mapped));
        } else {
            return new DeclaredColumn(name, storedName, id, flat(name, type), required, List.of());
        }
        DataType nested = DataType.nested(kind, DeclaredColumn.schema(children).fields());
        return new DeclaredColumn(name, storedName, id, nested, required, children);
    }

    private static DeclaredColumn part(
            String name, io.delta.kernel.types.DataType type, boolean required, boolean mapped) {
        return column(name, name, DeclaredColumn.NO_ID, type, required, mapped);
    }

    private static DataType flat(String name, io.delta.kernel.types.DataType type) {
        if (type instanceof DecimalType decimal) {
            return DataType.decimal(decimal.getPrecision(), decimal.getScale());
        }
        DataType ours = type instanceof StringType ? DataType.STRING : PRIMITIVES.get(type.toString());
        if (ours == null) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    "The column \"" + name + "\" of a Delta table has the type " + type
                            + ", which cannot be read. Export the table with that column cast to a string.");
        }
        return ours;
    }

    /** The struct with those of the fields that it lacks added at its end, and likewise within its own. */
    static StructType merged(StructType struct, List<Field> fields) {
        Map<String, Field> left = new LinkedHashMap<>();
        fields.forEach(field -> left.put(field.name().toLowerCase(Locale.ROOT), field));
        List<StructField> merged = new ArrayList<>();
        for (StructField field : struct.fields()) {
            Field match = left.remove(field.getName().toLowerCase(Locale.ROOT));
            merged.add(match == null ? field : field.withDataType(merged(field.getDataType(), match.type())));
        }
        left.values()
                .forEach(field -> merged.add(new StructField(field.name(), type(field.name(), field.type()), true)));
        return new StructType(merged);
    }

    private static io.delta.kernel.types.DataType merged(io.delta.kernel.types.DataType type, DataType ours) {
        List<Field> children = ours.children();
        if (type instanceof StructType struct) {
            return merged(struct, children);
        }
        if (type instanceof ArrayType list && ours.isNested()) {
            return new ArrayType(merged(list.getElementType(), children.get(0).type()), list.containsNull());
        }
        if (type instanceof MapType map && ours.isNested()) {
            return new MapType(
                    merged(map.getKeyType(), children.get(0).type()),
                    merged(map.getValueType(), children.get(1).type()),
                    map.isValueContainsNull());
        }
        return type;
    }

    private static io.delta.kernel.types.DataType type(String name, DataType ours) {
        List<Field> children = ours.children();
        return switch (ours.kind()) {
            case STRUCT -> merged(new StructType(), children);
            case LIST -> new ArrayType(type(name, children.get(0).type()), true);
            case MAP ->
                new MapType(
                        type(name, children.get(0).type()),
                        type(name, children.get(1).type()),
                        true);
            case DECIMAL -> new DecimalType(ours.precision(), ours.scale());
            default ->
                PRIMITIVES.entrySet().stream()
                        .filter(primitive -> primitive.getValue().kind() == ours.kind())
                        .map(primitive -> BasePrimitiveType.createPrimitive(primitive.getKey()))
                        .findFirst()
                        .orElseThrow(() -> new MillraceException(
                                ErrorCode.TYPE_MISMATCH,
                                "\"" + name + "\" holds only nulls and has no type, which Delta cannot store. Select"
                                        + " it with a cast, as in cast(null as string)."));
        };
    }
}
