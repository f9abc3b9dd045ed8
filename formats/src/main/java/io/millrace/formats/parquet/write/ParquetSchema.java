package io.millrace.formats.parquet.write;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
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

    private ParquetSchema() {}

    /** The root, then one optional element for each column. */
    static List<SchemaElement> of(Schema schema) {
        List<SchemaElement> elements = new ArrayList<>();
        elements.add(new SchemaElement("schema").setNum_children(schema.size()));
        for (Field field : schema.fields()) {
            if (field.type().isNested()) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED,
                        "The column \"" + field.name() + "\" is a " + field.type()
                                + ", which cannot be written to Parquet. Leave it out with --select.");
            }
            SchemaElement element = new SchemaElement(field.name())
                    .setRepetition_type(FieldRepetitionType.OPTIONAL)
                    .setType(physicalType(field.type()));
            annotate(element, field.type());
            elements.add(element);
        }
        return elements;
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
