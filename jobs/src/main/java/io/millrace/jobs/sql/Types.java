package io.millrace.jobs.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.type.DataType;
import java.nio.charset.Charset;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** Our types as Calcite's, and back. */
final class Types {
    private static final int MICROSECOND_DIGITS = 6;

    static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(new Limits()) {
        @Override
        public Charset getDefaultCharset() {
            return UTF_8;
        }
    };

    private Types() {}

    /** A nested type becomes ANY, which has no way back: it only keeps the place of a column that nothing reads. */
    static RelDataType toCalcite(DataType type) {
        RelDataType converted = switch (type.kind()) {
            case NULL -> FACTORY.createSqlType(SqlTypeName.NULL);
            case BOOLEAN -> FACTORY.createSqlType(SqlTypeName.BOOLEAN);
            case TINYINT -> FACTORY.createSqlType(SqlTypeName.TINYINT);
            case SMALLINT -> FACTORY.createSqlType(SqlTypeName.SMALLINT);
            case INT -> FACTORY.createSqlType(SqlTypeName.INTEGER);
            case BIGINT -> FACTORY.createSqlType(SqlTypeName.BIGINT);
            case FLOAT -> FACTORY.createSqlType(SqlTypeName.REAL);
            case DOUBLE -> FACTORY.createSqlType(SqlTypeName.DOUBLE);
            case DECIMAL -> FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case STRING -> FACTORY.createSqlType(SqlTypeName.VARCHAR);
            case BINARY -> FACTORY.createSqlType(SqlTypeName.VARBINARY);
            case DATE -> FACTORY.createSqlType(SqlTypeName.DATE);
            case TIMESTAMP -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, MICROSECOND_DIGITS);
            case TIMESTAMP_NTZ -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP, MICROSECOND_DIGITS);
            case LIST, MAP, STRUCT -> FACTORY.createSqlType(SqlTypeName.ANY);
        };
        return FACTORY.createTypeWithNullability(converted, true);
    }

    static DataType fromCalcite(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case NULL -> DataType.NULL;
            case BOOLEAN -> DataType.BOOLEAN;
            case TINYINT -> DataType.TINYINT;
            case SMALLINT -> DataType.SMALLINT;
            case INTEGER -> DataType.INT;
            case BIGINT -> DataType.BIGINT;
            case REAL -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
            case VARCHAR -> DataType.STRING;
            case VARBINARY -> DataType.BINARY;
            case DATE -> DataType.DATE;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> DataType.TIMESTAMP;
            case TIMESTAMP -> DataType.TIMESTAMP_NTZ;
            default -> throw new IllegalArgumentException("not one of our types: " + type);
        };
    }

    /** Calcite would cut decimals to 19 digits and timestamps to milliseconds. */
    private static final class Limits extends RelDataTypeSystemImpl {
        @Override
        public int getMaxPrecision(SqlTypeName type) {
            return switch (type) {
                case DECIMAL -> DataType.MAX_PRECISION;
                case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> MICROSECOND_DIGITS;
                default -> super.getMaxPrecision(type);
            };
        }

        @Override
        public int getMaxScale(SqlTypeName type) {
            return type == SqlTypeName.DECIMAL ? DataType.MAX_PRECISION : super.getMaxScale(type);
        }
    }
}
