package io.millrace.server;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import io.millrace.core.ByteSize;
import io.millrace.jobs.SqlDescription;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The calls that prepare, run, fetch and cancel queries. */
final class QueryProducer extends MetadataProducer {
    private static final int MAX_FETCHES = 256;
    private static final String READ_ONLY = "This server is read-only. Send a query.";

    private final Results results;
    private final Tickets tickets;
    private final Duration patience;
    private final Prepared prepared = new Prepared();
    private final Semaphore fetches = new Semaphore(MAX_FETCHES);

    QueryProducer(
            Tables tables,
            Admission admission,
            Results results,
            Tickets tickets,
            Duration patience,
            BufferAllocator allocator,
            Consumer<String> log) {
        super(tables, admission, allocator, log);
        this.results = results;
        this.tickets = tickets;
        this.patience = patience;
    }

    boolean hasOpenFetches() {
        return fetches.availablePermits() < MAX_FETCHES;
    }

    @Override
    public FlightInfo getFlightInfoStatement(
            FlightSql.CommandStatementQuery request, CallContext call, FlightDescriptor descriptor) {
        return execute(Query.of(request.getQuery(), call), null, descriptor);
    }

    @Override
    public FlightInfo getFlightInfoPreparedStatement(
            FlightSql.CommandPreparedStatementQuery request, CallContext call, FlightDescriptor descriptor) {
        Prepared.Entry statement = prepared.get(request.getPreparedStatementHandle());
        return execute(statement.query(), statement.description(), descriptor);
    }

    /** {@code earlier} lets a slow query be promised while it still waits for its turn, and so has no plan. */
    private FlightInfo execute(Query query, @Nullable SqlDescription earlier, FlightDescriptor descriptor) {
        SettableFuture<SqlDescription> planned = SettableFuture.create();
        ListenableFuture<Offer> running = results.start(admission, folder -> tables.run(query, folder, planned::set));
        // A query that ends without a plan passes its failure on.
        running.addListener(
                () -> planned.setFuture(Futures.transform(running, Offer::description, Runnable::run)), Runnable::run);
        try {
            Offer offer = Admission.await(running, patience)
                    .orElseGet(() -> results.promise(
                            running, earlier == null || planned.isDone() ? Admission.await(planned) : earlier));
            return info(offer, descriptor);
        } catch (RuntimeException e) {
            running.cancel(true);
            throw Statuses.of(e);
        }
    }

    private FlightInfo info(Offer offer, FlightDescriptor descriptor) {
        // Flight says of an endpoint without a time of expiry that it may be good for one fetch only.
        Instant expiry = results.isLasting(offer.id()) ? offer.id().expiry() : null;
        List<FlightEndpoint> endpoints = offer.claims().stream()
                .map(claim -> FlightEndpoint.builder(tickets.issue(claim))
                        .setExpirationTime(expiry)
                        .build())
                .toList();
        return FlightInfo.builder(ArrowValues.schema(offer.description().result()), descriptor, endpoints)
                .setRecords(offer.rows())
                .setBytes(offer.bytes())
                .setOrdered(endpoints.size() > 1 && offer.description().ordered())
                .build();
    }

    @Override
    public SchemaResult getSchemaStatement(
            FlightSql.CommandStatementQuery request, CallContext call, FlightDescriptor descriptor) {
        return describe(Query.of(request.getQuery(), call));
    }

    @Override
    public SchemaResult getSchemaPreparedStatement(
            FlightSql.CommandPreparedStatementQuery request, CallContext call, FlightDescriptor descriptor) {
        return describe(prepared.get(request.getPreparedStatementHandle()).query());
    }

    private SchemaResult describe(Query query) {
        return admission.run(
                () -> new SchemaResult(ArrowValues.schema(tables.describe(query).result())));
    }

    @Override
    public void createPreparedStatement(
            FlightSql.ActionCreatePreparedStatementRequest request, CallContext call, StreamListener<Result> client) {
        Query query = Query.of(request.getQuery(), call);
        SqlDescription description = admission.run(() -> tables.describe(query));
        FlightSql.ActionCreatePreparedStatementResult reply = FlightSql.ActionCreatePreparedStatementResult.newBuilder()
                .setDatasetSchema(serialised(ArrowValues.schema(description.result())))
                .setParameterSchema(serialised(ArrowValues.parameters(description.parameters())))
                .setPreparedStatementHandle(prepared.add(query, description))
                .build();
        client.onNext(new Result(Any.pack(reply).toByteArray()));
        client.onCompleted();
    }

    private static ByteString serialised(Schema schema) {
        return ByteString.copyFrom(schema.serializeAsMessage());
    }

    @Override
    public Runnable acceptPutPreparedStatementQuery(
            FlightSql.CommandPreparedStatementQuery request,
            CallContext call,
            FlightStream rows,
            StreamListener<PutResult> client) {
        return () -> {
            int sets = 0;
            while (rows.next()) {
                VectorSchemaRoot root = rows.getRoot();
                sets += root.getRowCount();
                if (sets > 1) {
                    throw Statuses.invalid("A query takes one set of parameters. Run it once for each.");
                }
                if (root.getRowCount() == 1) {
                    bind(request.getPreparedStatementHandle(), root.getFieldVectors());
                }
            }
            client.onCompleted();
        };
    }

    private void bind(ByteString handle, List<FieldVector> parameters) {
        long bytes = parameters.stream().mapToLong(FieldVector::getBufferSize).sum();
        if (bytes > Query.MAX_BYTES) {
            throw Statuses.pastLimit(
                    "The parameters take more than " + ByteSize.format(Query.MAX_BYTES) + ". Put them in a table.");
        }
        List<@Nullable Object> values = new ArrayList<>();
        parameters.forEach(parameter -> values.add(ArrowValues.first(parameter)));
        prepared.bind(handle, values, bytes);
    }

    @Override
    public void closePreparedStatement(
            FlightSql.ActionClosePreparedStatementRequest request, CallContext call, StreamListener<Result> client) {
        prepared.close(request.getPreparedStatementHandle());
        client.onCompleted();
    }

    @Override
    public void getStreamStatement(
            FlightSql.TicketStatementQuery ticket, CallContext call, ServerStreamListener client) {
        if (!fetches.tryAcquire()) {
            throw Statuses.pastLimit(
                    "The server has " + MAX_FETCHES + " fetches open. Close some results, and try again.");
        }
        List<Fetch.Part> parts;
        try {
            parts = results.files(tickets.check(ticket.getStatementHandle()));
        } catch (IOException | RuntimeException e) {
            fetches.release();
            throw Statuses.of(e);
        }
        new Fetch(parts, client, allocator, log, fetches::release).start();
    }

    @Override
    public void cancelFlightInfo(
            CancelFlightInfoRequest request, CallContext call, StreamListener<CancelStatus> client) {
        try {
            for (FlightEndpoint endpoint : request.getInfo().getEndpoints()) {
                results.discard(tickets.check(Tickets.handleOf(endpoint)).result());
            }
        } catch (IOException e) {
            throw Statuses.of(e);
        }
        client.onNext(CancelStatus.CANCELLED);
        client.onCompleted();
    }

    @Override
    public Runnable acceptPutStatement(
            FlightSql.CommandStatementUpdate request,
            CallContext call,
            FlightStream rows,
            StreamListener<PutResult> client) {
        throw Statuses.invalid(READ_ONLY);
    }

    @Override
    public Runnable acceptPutPreparedStatementUpdate(
            FlightSql.CommandPreparedStatementUpdate request,
            CallContext call,
            FlightStream rows,
            StreamListener<PutResult> client) {
        throw Statuses.invalid(READ_ONLY);
    }
}
