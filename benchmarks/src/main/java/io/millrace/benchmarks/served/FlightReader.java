package io.millrace.benchmarks.served;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A Flight client of {@code serve}, which fetches a result's endpoints in parallel. */
@SuppressWarnings("try") // Flight's clients may throw anything on closing.
record FlightReader(FlightSqlClient client, CallOption token) implements QueryClient {
    /** Takes the server's port and token file. */
    public static void main(String[] arguments) throws Exception {
        Location server = Location.forGrpcInsecure("127.0.0.1", Integer.parseInt(arguments[0]));
        CallOption token = new CredentialCallOption(new BearerCredentialWriter(
                Files.readString(Path.of(arguments[1])).strip()));
        try (BufferAllocator allocator = new RootAllocator();
                FlightSqlClient client = new FlightSqlClient(
                        FlightClient.builder(allocator, server).build())) {
            new FlightReader(client, token).answerRequests();
        }
    }

    @Override
    public long fetch(String query, LongAdder digest) {
        return client.execute(query, token).getEndpoints().parallelStream()
                .mapToLong(endpoint ->
                        read(endpoint, batch -> batch.getFieldVectors().forEach(column -> digest.add(digest(column)))))
                .sum();
    }

    @Override
    public long check(String query, RowChecksum checksum) {
        return client.execute(query, token).getEndpoints().stream()
                .mapToLong(endpoint -> read(endpoint, batch -> ArrowHashes.add(batch, checksum)))
                .sum();
    }

    private long read(FlightEndpoint endpoint, Consumer<VectorSchemaRoot> batches) {
        long rows = 0;
        try (FlightStream stream = client.getStream(endpoint.getTicket(), token)) {
            while (stream.next()) {
                rows += stream.getRoot().getRowCount();
                batches.accept(stream.getRoot());
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return rows;
    }

    /** Reads each value of a fixed width, and the length of each string. */
    private static long digest(FieldVector column) {
        int rows = column.getValueCount();
        long sum = 0;
        if (column instanceof BaseVariableWidthVector && rows > 0) {
            IntBuffer ends = bytes(column.getOffsetBuffer(), 4L * (rows + 1)).asIntBuffer();
            for (int row = 0; row < rows; row++) {
                sum += ends.get(row + 1) - ends.get(row);
            }
        } else if (column instanceof BaseFixedWidthVector fixed && fixed.getTypeWidth() > 0) {
            int width = fixed.getTypeWidth();
            ByteBuffer values = bytes(column.getDataBuffer(), (long) width * rows);
            for (int row = 0; row < rows; row++) {
                sum += width < Long.BYTES ? values.get(row * width) : values.getLong(row * width);
            }
        }
        return sum
                + column.getChildrenFromFields().stream()
                        .mapToLong(FlightReader::digest)
                        .sum();
    }

    private static ByteBuffer bytes(ArrowBuf buffer, long length) {
        return buffer.nioBuffer(0, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
