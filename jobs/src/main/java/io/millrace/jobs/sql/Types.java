package io.millrace.jobs.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.AbstractSqlType;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Our types as Calcite's, and back. */
final class Types {
    private static final int MICROSECOND_DIGITS = 6;

    static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(new Limits()) {
        @Override
        public Charset getDefaultCharset() {
            return UTF_8;
        }

        /** The type of a column of UNION and the like. */
        @Override
        public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
            if (types.get(0).isStruct()) {
                return leastRestrictiveStructuredType(types);
            }
            return common(types.stream().map(Types::fromCalcite).toList())
                    .map(Types::toCalcite)
                    .orElse(null);
        }
    };

    private Types() {}

    /** The type in which values meet in one column, as the branches of CASE do. */
    static Optional<DataType> common(List<DataType> types) {
        List<Expr> values = types.stream()
                .<Expr>map(type -> new Expr.ColumnRef(0, "", type))
                .toList();
        return Expressions.commonType(types)
                .map(unused -> Expressions.call("coalesce", values).type());
    }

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
            case LIST, MAP, STRUCT -> new Nested(type);
        };
        return FACTORY.createTypeWithNullability(converted, true);
    }

    static DataType fromCalcite(RelDataType type) {
        if (type instanceof Nested nested) {
            return nested.type;
        }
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

    /** A list, map or struct, which Calcite carries without looking inside. */
    private static final class Nested extends AbstractSqlType {
        private static final long serialVersionUID = 1L;

        private final DataType type;

        Nested(DataType type) {
            super(SqlTypeName.ANY, true, null);
            this.type = type;
            computeDigest();
        }

        @Override
        protected void generateTypeString(StringBuilder text, boolean withDetail) {
            spell(type, text);
        }

        /** Calcite takes types with the same text for the same, and a field's name may hold any character. */
        private static void spell(DataType type, StringBuilder text) {
            text.append(type.isNested() ? type.kind() : type).append('<');
            for (Field child : type.children()) {
                spell(
                        child.type(),
                        text.append(child.name().length()).append(' ').append(child.name()));
            }
            text.append('>');
        }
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
