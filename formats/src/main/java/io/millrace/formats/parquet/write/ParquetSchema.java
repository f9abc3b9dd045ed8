package io.millrace.formats.parquet.write;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** Our types as Parquet's, laid out as Spark lays them out. */
final class ParquetSchema {
    private static final int MAX_INT_PRECISION = 9;

    /** What our reader accepts. */
    private static final int MAX_DEPTH = 100;

    /** A column of the file, which has a chunk in each row group. */
    record Primitive(DataType type, List<String> path, int maxRepetition, int maxDefinition) {}

    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Primitive> primitives = new ArrayList<>();

    /** The way down to the element being described. */
    private final List<SchemaElement> open = new ArrayList<>();

    private final Iterator<Integer> fieldIds;

    ParquetSchema(Schema schema, List<Integer> fieldIds) {
        this.fieldIds = fieldIds.iterator();
        elements.add(new SchemaElement("schema").setNum_children(schema.size()));
        for (Field field : schema.fields()) {
            check(field, field.type(), 0);
            addField(field);
        }
    }

    /** The tree, flattened depth first. Everything but a map's key is optional. */
    List<SchemaElement> elements() {
        return elements;
    }

    List<Primitive> primitives() {
        return primitives;
    }

    private static void check(Field column, DataType type, int depth) {
        if (depth > MAX_DEPTH || (type.isNested() && type.children().isEmpty())) {
            String problem =
                    depth > MAX_DEPTH ? "nests more than " + MAX_DEPTH + " deep" : "holds a struct without fields";
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "The column \"" + column.name() + "\" " + problem
                            + ", so it cannot be written to Parquet. Select to_json(" + column.name()
                            + ") in its place, or leave it out.");
        }
        for (Field child : type.children()) {
            check(column, child.type(), depth + 1);
        }
    }

    private void addField(Field field) {
        Integer id = fieldIds.hasNext() ? fieldIds.next() : null;
        int position = elements.size();
        add(field.name(), field.type(), FieldRepetitionType.OPTIONAL);
        if (id != null) {
            elements.get(position).setField_id(id);
        }
    }

    private void add(String name, DataType type, FieldRepetitionType repetition) {
        SchemaElement element = enter(name, repetition);
        List<Field> children = type.children();
        switch (type.kind()) {
            case STRUCT -> {
                element.setNum_children(children.size());
                for (Field field : children) {
                    addField(field);
                }
            }
            case LIST -> {
                element.setNum_children(1)
                        .setLogicalType(LogicalType.LIST(new ListType()))
                        .setConverted_type(ConvertedType.LIST);
                enter("list", FieldRepetitionType.REPEATED).setNum_children(1);
                add("element", children.get(0).type(), FieldRepetitionType.OPTIONAL);
                leave();
            }
            case MAP -> {
                element.setNum_children(1)
                        .setLogicalType(LogicalType.MAP(new MapType()))
                        .setConverted_type(ConvertedType.MAP);
                enter("key_value", FieldRepetitionType.REPEATED).setNum_children(2);
                add("key", children.get(0).type(), FieldRepetitionType.REQUIRED);
                add("value", children.get(1).type(), FieldRepetitionType.OPTIONAL);
                leave();
            }
            default -> {
                annotate(element.setType(physicalType(type)), type);
                primitives.add(primitive(type));
            }
        }
        leave();
    }

    private SchemaElement enter(String name, FieldRepetitionType repetition) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
        elements.add(element);
        open.add(element);
        return element;
    }

    private void leave() {
        open.remove(open.size() - 1);
    }

    private Primitive primitive(DataType type) {
        List<String> path = new ArrayList<>();
        int repetitions = 0;
        int definitions = 0;
        for (SchemaElement element : open) {
            path.add(element.getName());
            repetitions += element.getRepetition_type() == FieldRepetitionType.REPEATED ? 1 : 0;
            definitions += element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1;
        }
        return new Primitive(type, path, repetitions, definitions);
    }

    static Type physicalType(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Type.BOOLEAN;
            case NULL, TINYINT, SMALLINT, INT, DATE -> Type.INT32;
            case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> Type.INT64;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case STRING, BINARY -> Type.BYTE_ARRAY;
            case DECIMAL ->
                type.isWide()
                        ? Type.FIXED_LEN_BYTE_ARRAY
                        : type.precision() > MAX_INT_PRECISION ? Type.INT64 : Type.INT32;
            case LIST, MAP, STRUCT -> throw new IllegalArgumentException("not a flat type: " + type);
        };
    }

    /** The fewest bytes that hold a decimal's digits and its sign. */
    static int fixedLength(DataType decimal) {
        return BigInteger.TEN.pow(decimal.precision()).bitLength() / 8 + 1;
    }

    /** Older readers know only the converted type, so both are given. */
    private static void annotate(SchemaElement element, DataType type) {
        switch (type.kind()) {
            case NULL -> element.setLogicalType(LogicalType.UNKNOWN(new NullType()));
            case TINYINT ->
                element.setLogicalType(LogicalType.INTEGER(new IntType((byte) 8, true)))
                        .setConverted_type(ConvertedType.INT_8);
            case SMALLINT ->
                element.setLogicalType(LogicalType.INTEGER(new IntType((byte) 16, true)))
                        .setConverted_type(ConvertedType.INT_16);
            case STRING ->
                element.setLogicalType(LogicalType.STRING(new StringType())).setConverted_type(ConvertedType.UTF8);
            case DATE ->
                element.setLogicalType(LogicalType.DATE(new DateType())).setConverted_type(ConvertedType.DATE);
            case TIMESTAMP -> element.setLogicalType(timestamp(true)).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            case TIMESTAMP_NTZ ->
                element.setLogicalType(timestamp(false)).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            case DECIMAL -> {
                element.setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())))
                        .setConverted_type(ConvertedType.DECIMAL)
                        .setPrecision(type.precision())
                        .setScale(type.scale());
                if (type.isWide()) {
                    element.setType_length(fixedLength(type));
                }
            }
            default -> {}
        }
    }

    private static LogicalType timestamp(boolean adjustedToUtc) {
        return LogicalType.TIMESTAMP(new TimestampType(adjustedToUtc, TimeUnit.MICROS(new MicroSeconds())));
    }
}
