package io.millrace.benchmarks.spark;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.jdk.javaapi.CollectionConverters;

/** One SQL expression, analysed by Spark and run by its interpreter, with values boxed as Millrace boxes them. */
final class SparkExpression {
    private final List<Field> inputs;
    private final Expression bound;

    /** Throws if Spark refuses the expression. */
    SparkExpression(SparkSession spark, String sql, List<Field> inputs) throws Exception {
        this.inputs = inputs;
        StructType schema = new StructType();
        for (Field input : inputs) {
            schema = schema.add(input.name(), sqlName(input.type()));
        }
        List<Attribute> attributes = List.copyOf(CollectionConverters.asJava(DataTypeUtils.toAttributes(schema)));
        LocalRelation relation = LocalRelation.fromExternalRows(
                CollectionConverters.asScala(attributes).toList(),
                CollectionConverters.asScala(List.<Row>of()).toList());
        NamedExpression parsed =
                new UnresolvedAlias(spark.sessionState().sqlParser().parseExpression(sql), scala.Option.empty());
        LogicalPlan plan = spark.sessionState()
                .analyzer()
                .execute(new Project(
                        CollectionConverters.asScala(List.of(parsed)).toList(), relation));
        spark.sessionState().analyzer().checkAnalysis(plan);
        Expression analysed = (Expression)
                ((Project) ReplaceExpressions.apply(plan)).projectList().head();
        bound = BindReferences.bindReference(analysed, package$.MODULE$.AttributeSeq(relation.output()), false);
    }

    static String sqlName(DataType type) {
        return type.equals(DataType.NULL) ? "void" : type.toString();
    }

    String typeName() {
        return bound.dataType().simpleString();
    }

    Object evaluate(List<Object> values, DataType resultType) {
        Object[] row = new Object[values.size()];
        Arrays.setAll(
                row,
                i -> values.get(i) == null
                        ? null
                        : toSpark(values.get(i), inputs.get(i).type()));
        Object result = bound.eval(new GenericInternalRow(row));
        return result == null ? null : fromSpark(result, resultType);
    }

    private static Object toSpark(Object value, DataType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.valueOf(((Long) value).byteValue());
            case SMALLINT -> Short.valueOf(((Long) value).shortValue());
            case INT -> Integer.valueOf(((Long) value).intValue());
            case DECIMAL -> Decimal.apply((BigDecimal) value, type.precision(), type.scale());
            case STRING -> UTF8String.fromString((String) value);
            case DATE -> Integer.valueOf(DateTimeUtils.localDateToDays((LocalDate) value));
            case TIMESTAMP, TIMESTAMP_NTZ -> Long.valueOf(DateTimeUtils.localDateTimeToMicros((LocalDateTime) value));
            default -> value;
        };
    }

    private static Object fromSpark(Object value, DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> Long.valueOf(((Number) value).longValue());
            case DECIMAL -> ((Decimal) value).toJavaBigDecimal().setScale(type.scale());
            case STRING -> value.toString();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIMESTAMP, TIMESTAMP_NTZ -> DateTimeUtils.microsToLocalDateTime((Long) value);
            default -> value;
        };
    }
}
