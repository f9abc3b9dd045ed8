package io.millrace.server;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.BasicFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** The calls with which database tools look around. There are schemas and tables, but no catalogs and no keys. */
abstract class MetadataProducer extends BasicFlightSqlProducer {
    private static final String TABLE = "TABLE";

    final Tables tables;
    final Admission admission;
    final BufferAllocator allocator;
    final Consumer<String> log;

    MetadataProducer(Tables tables, Admission admission, BufferAllocator allocator, Consumer<String> log) {
        this.tables = tables;
        this.admission = admission;
        this.allocator = allocator;
        this.log = log;
    }

    @Override
    protected <T extends Message> List<FlightEndpoint> determineEndpoints(
            T request, FlightDescriptor descriptor, Schema schema) {
        return List.of(new FlightEndpoint(new Ticket(Any.pack(request).toByteArray())));
    }

    @Override
    public void getStreamSqlInfo(FlightSql.CommandGetSqlInfo request, CallContext call, ServerStreamListener client) {
        Dialect.describe()
                .send(request.getInfoList().stream().filter(Dialect::knows).toList(), client);
    }

    @Override
    public void getStreamTypeInfo(
            FlightSql.CommandGetXdbcTypeInfo request, CallContext call, ServerStreamListener client) {
        send(
                Schemas.GET_TYPE_INFO_SCHEMA,
                Dialect.types(type -> !request.hasDataType() || type == request.getDataType()),
                client);
    }

    @Override
    public void getStreamCatalogs(CallContext call, ServerStreamListener client) {
        send(Schemas.GET_CATALOGS_SCHEMA, List.of(), client);
    }

    @Override
    public void getStreamTableTypes(CallContext call, ServerStreamListener client) {
        send(Schemas.GET_TABLE_TYPES_SCHEMA, List.of(Map.of("table_type", TABLE)), client);
    }

    @Override
    public void getStreamSchemas(FlightSql.CommandGetDbSchemas request, CallContext call, ServerStreamListener client) {
        Predicate<String> wanted = like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern());
        send(
                Schemas.GET_SCHEMAS_SCHEMA,
                names(request.getCatalog())
                        .map(Tables.Name::schema)
                        .distinct()
                        .filter(wanted)
                        .map(schema -> Map.<String, Object>of("db_schema_name", schema))
                        .toList(),
                client);
    }

    @Override
    public void getStreamTables(FlightSql.CommandGetTables request, CallContext call, ServerStreamListener client) {
        Predicate<String> schemas = like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern());
        Predicate<String> names = like(request.hasTableNameFilterPattern(), request.getTableNameFilterPattern());
        boolean anyType =
                request.getTableTypesCount() == 0 || request.getTableTypesList().contains(TABLE);
        List<Map<String, Object>> rows = new ArrayList<>();
        names(request.getCatalog())
                .filter(name -> anyType && schemas.test(name.schema()) && names.test(name.table()))
                .forEach(name -> {
                    Map<String, Object> row = new HashMap<>(
                            Map.of("db_schema_name", name.schema(), "table_name", name.table(), "table_type", TABLE));
                    if (request.getIncludeSchema()) {
                        row.put(
                                "table_schema",
                                admission.run(() -> columns(name).serializeAsMessage()));
                    }
                    rows.add(row);
                });
        send(
                request.getIncludeSchema() ? Schemas.GET_TABLES_SCHEMA : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA,
                rows,
                client);
    }

    /** One table that cannot be read must not hide the others from a tool. */
    private Schema columns(Tables.Name table) {
        try {
            return ArrowValues.schema(tables.columns(table));
        } catch (MillraceException e) {
            log.accept("Warning: the table " + table.key() + " is listed without columns. " + e.getMessage());
            return new Schema(List.of());
        }
    }

    @Override
    public void getStreamPrimaryKeys(
            FlightSql.CommandGetPrimaryKeys request, CallContext call, ServerStreamListener client) {
        send(Schemas.GET_PRIMARY_KEYS_SCHEMA, List.of(), client);
    }

    @Override
    public void getStreamExportedKeys(
            FlightSql.CommandGetExportedKeys request, CallContext call, ServerStreamListener client) {
        send(Schemas.GET_EXPORTED_KEYS_SCHEMA, List.of(), client);
    }

    @Override
    public void getStreamImportedKeys(
            FlightSql.CommandGetImportedKeys request, CallContext call, ServerStreamListener client) {
        send(Schemas.GET_IMPORTED_KEYS_SCHEMA, List.of(), client);
    }

    @Override
    public void getStreamCrossReference(
            FlightSql.CommandGetCrossReference request, CallContext call, ServerStreamListener client) {
        send(Schemas.GET_CROSS_REFERENCE_SCHEMA, List.of(), client);
    }

    @Override
    public void close() {}

    private Stream<Tables.Name> names(String catalog) {
        try {
            return catalog.isEmpty() ? tables.names().stream() : Stream.empty();
        } catch (IOException | MillraceException e) {
            throw Statuses.of(e);
        }
    }

    private static Predicate<String> like(boolean given, String pattern) {
        if (!given) {
            return name -> true;
        }
        String regex = Pattern.compile("\\\\.|%+|.", Pattern.DOTALL)
                .matcher(pattern)
                .results()
                .map(java.util.regex.MatchResult::group)
                .map(piece -> piece.startsWith("%")
                        ? ".*"
                        : piece.equals("_") ? "." : Pattern.quote(piece.replaceFirst("^\\\\(?=.)", "")))
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    private void send(Schema schema, List<Map<String, Object>> rows, ServerStreamListener client) {
        ArrowValues.send(schema, rows, allocator, client);
    }
}
