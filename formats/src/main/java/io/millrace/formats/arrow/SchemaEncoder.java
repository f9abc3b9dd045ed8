package io.millrace.formats.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** Our types as Arrow's metadata. */
final class SchemaEncoder {
    private SchemaEncoder() {}

    /** Where {@code stored} differs from {@code plain}, the column has {@link NarrowNumbers}. */
    static int encode(FlatBufferBuilder out, Schema stored, Schema plain) {
        int fields = org.apache.arrow.flatbuf.Schema.createFieldsVector(
                out, fields(out, stored.fields(), plain.fields(), false));
        return org.apache.arrow.flatbuf.Schema.createSchema(out, Endianness.Little, fields, 0, 0);
    }

    /** The bytes that Arrow gives each value of a type of fixed width, other than boolean. */
    static int width(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 1;
            case SMALLINT -> 2;
            case INT, FLOAT, DATE -> 4;
            case DECIMAL -> 16;
            default -> 8;
        };
    }

    private static int[] fields(FlatBufferBuilder out, List<Field> fields, List<Field> plain, boolean startsWithKey) {
        int[] encoded = new int[fields.size()];
        for (int i = 0; i < encoded.length; i++) {
            DataType type = fields.get(i).type();
            boolean isMap = type.kind() == DataType.Kind.MAP;
            int[] children = fields(out, type.children(), type.children(), isMap);
            if (isMap) {
                DataType entry = DataType.nested(DataType.Kind.STRUCT, type.children());
                children = new int[] {field(out, new Field("entries", entry), false, children, 0)};
            }
            DataType trueType = plain.get(i).type();
            int metadata = type.equals(trueType) ? 0 : metadata(out, NarrowNumbers.metadata(trueType));
            encoded[i] = field(out, fields.get(i), i > 0 || !startsWithKey, children, metadata);
        }
        return encoded;
    }

    private static int metadata(FlatBufferBuilder out, List<Map.Entry<String, String>> entries) {
        int[] pairs = entries.stream()
                .mapToInt(entry -> KeyValue.createKeyValue(
                        out, out.createString(entry.getKey()), out.createString(entry.getValue())))
                .toArray();
        return org.apache.arrow.flatbuf.Field.createCustomMetadataVector(out, pairs);
    }

    private static int field(FlatBufferBuilder out, Field field, boolean nullable, int[] children, int metadata) {
        int name = out.createString(field.name());
        int type = parameters(out, field.type());
        int childVector = org.apache.arrow.flatbuf.Field.createChildrenVector(out, children);
        return org.apache.arrow.flatbuf.Field.createField(
                out, name, nullable, tag(field.type()), type, 0, childVector, metadata);
    }

    private static byte tag(DataType type) {
        return switch (type.kind()) {
            case NULL -> Type.Null;
            case BOOLEAN -> Type.Bool;
            case TINYINT, SMALLINT, INT, BIGINT -> Type.Int;
            case FLOAT, DOUBLE -> Type.FloatingPoint;
            case DECIMAL -> Type.Decimal;
            case STRING -> Type.Utf8;
            case BINARY -> Type.Binary;
            case DATE -> Type.Date;
            case TIMESTAMP, TIMESTAMP_NTZ -> Type.Timestamp;
            case LIST -> Type.List;
            case MAP -> Type.Map;
            case STRUCT -> Type.Struct_;
        };
    }

    private static int parameters(FlatBufferBuilder out, DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> Int.createInt(out, 8 * width(type), true);
            case FLOAT -> FloatingPoint.createFloatingPoint(out, Precision.SINGLE);
            case DOUBLE -> FloatingPoint.createFloatingPoint(out, Precision.DOUBLE);
            case DECIMAL -> Decimal.createDecimal(out, type.precision(), type.scale(), 8 * width(type));
            case DATE -> Date.createDate(out, DateUnit.DAY);
            case TIMESTAMP -> Timestamp.createTimestamp(out, TimeUnit.MICROSECOND, out.createString("UTC"));
            case TIMESTAMP_NTZ -> Timestamp.createTimestamp(out, TimeUnit.MICROSECOND, 0);
            case NULL, BOOLEAN, STRING, BINARY, LIST, MAP, STRUCT -> {
                out.startTable(0);
                yield out.endTable();
            }
        };
    }
}
