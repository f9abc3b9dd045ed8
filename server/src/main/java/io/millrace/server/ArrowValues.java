package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.type.DataType;
import io.millrace.formats.FileCodec;
import io.millrace.formats.arrow.ArrowBatchWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Schemas and single values, to Arrow and from it. */
final class ArrowValues {
    private static final Map<DataType, ArrowType> FLAT_TYPES = new ConcurrentHashMap<>();

    private ArrowValues() {}

    /** As the files of a result have it. */
    static Schema schema(io.millrace.columnar.type.Schema columns) {
        try (ResultFile file = new ResultFile(Fetch.Part.of(emptyFile(columns)).open())) {
            return file.schema();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a type that is not nested. There are few of those, and a wide result asks for each column. */
    static ArrowType type(DataType type) {
        return FLAT_TYPES.computeIfAbsent(
                type,
                absent -> schema(new io.millrace.columnar.type.Schema(
                                List.of(new io.millrace.columnar.type.Field("value", type))))
                        .getFields()
                        .get(0)
                        .getType());
    }

    /** The JDBC driver writes a timestamp's milliseconds whatever the unit. Other clients may send any unit. */
    static Schema parameters(List<io.millrace.columnar.type.Field> parameters) {
        return new Schema(schema(new io.millrace.columnar.type.Schema(parameters)).getFields().stream()
                .map(field -> field.getType() instanceof ArrowType.Timestamp time
                        ? Field.nullable(
                                field.getName(), new ArrowType.Timestamp(TimeUnit.MILLISECOND, time.getTimezone()))
                        : field)
                .toList());
    }

    static byte[] emptyFile(io.millrace.columnar.type.Schema columns) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try {
            new ArrowBatchWriter(file, columns, FileCodec.NONE, Map.of(), 0).finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    /** A parameter's value. */
    static @Nullable Object first(FieldVector vector) {
        if (vector.isNull(0)) {
            return null;
        }
        if (vector instanceof DateDayVector days) {
            return LocalDate.ofEpochDay(days.get(0));
        }
        if (vector instanceof TimeStampVector times
                && vector.getField().getType() instanceof ArrowType.Timestamp type
                && type.getTimezone() != null) {
            return Instant.EPOCH.plus(
                    times.get(0),
                    switch (type.getUnit()) {
                        case SECOND -> ChronoUnit.SECONDS;
                        case MILLISECOND -> ChronoUnit.MILLIS;
                        case MICROSECOND -> ChronoUnit.MICROS;
                        case NANOSECOND -> ChronoUnit.NANOS;
                    });
        }
        return switch (vector.getMinorType()) {
            case VARCHAR, LARGEVARCHAR, VIEWVARCHAR -> vector.getObject(0).toString();
            case BIT,
                    TINYINT,
                    SMALLINT,
                    INT,
                    BIGINT,
                    FLOAT4,
                    FLOAT8,
                    DECIMAL,
                    DECIMAL256,
                    VARBINARY,
                    LARGEVARBINARY,
                    TIMESTAMPSEC,
                    TIMESTAMPMILLI,
                    TIMESTAMPMICRO,
                    TIMESTAMPNANO -> vector.getObject(0);
            default ->
                throw Statuses.invalid("A parameter cannot be of Arrow's type "
                        + vector.getField().getType() + ". Use a type of the statement's parameter schema.");
        };
    }

    /** Sends a small table. A row maps the names of its columns that are not null to their values. */
    static void send(
            Schema schema, List<Map<String, Object>> rows, BufferAllocator allocator, ServerStreamListener to) {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
            for (int row = 0; row < rows.size(); row++) {
                for (Map.Entry<String, Object> cell : rows.get(row).entrySet()) {
                    set(root.getVector(cell.getKey()), row, cell.getValue());
                }
            }
            root.setRowCount(rows.size());
            to.start(root);
            to.putNext();
            to.completed();
        }
    }

    private static void set(FieldVector vector, int row, Object value) {
        if (value instanceof Integer number) {
            ((IntVector) vector).setSafe(row, number);
        } else if (value instanceof Boolean flag) {
            ((BitVector) vector).setSafe(row, flag ? 1 : 0);
        } else {
            ((VariableWidthFieldVector) vector)
                    .setSafe(
                            row,
                            value instanceof byte[] bytes
                                    ? bytes
                                    : value.toString().getBytes(UTF_8));
        }
    }
}
