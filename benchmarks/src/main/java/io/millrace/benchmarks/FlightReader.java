package io.millrace.benchmarks;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** Takes a server's port and token file and then queries, and fetches each one's endpoints in parallel. */
@SuppressWarnings("try") // Flight's clients may throw anything on closing.
final class FlightReader {
    private FlightReader() {}

    public static void main(String[] arguments) throws Exception {
        Location server = Location.forGrpcInsecure("127.0.0.1", Integer.parseInt(arguments[0]));
        CallOption token = new CredentialCallOption(new BearerCredentialWriter(
                Files.readString(Path.of(arguments[1])).strip()));
        try (BufferAllocator allocator = new RootAllocator();
                FlightSqlClient client = new FlightSqlClient(
                        FlightClient.builder(allocator, server).build())) {
            for (String query : List.of(arguments).subList(2, arguments.length)) {
                long start = System.nanoTime();
                LongAdder rows = new LongAdder();
                long sum = client.execute(query, token).getEndpoints().parallelStream()
                        .mapToLong(endpoint -> read(client.getStream(endpoint.getTicket(), token), rows))
                        .sum();
                FetchBenchmark.Delivery.print(start, rows.sum(), sum);
            }
        }
    }

    private static long read(FlightStream stream, LongAdder rows) {
        long sum = 0;
        try (stream) {
            while (stream.next()) {
                rows.add(stream.getRoot().getRowCount());
                for (FieldVector column : stream.getRoot().getFieldVectors()) {
                    sum += digest(column);
                }
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }

    private static long digest(FieldVector column) {
        int rows = column.getValueCount();
        long sum = 0;
        if (column instanceof VarCharVector) {
            IntBuffer ends = bytes(column.getOffsetBuffer(), 4L * (rows + 1)).asIntBuffer();
            for (int row = 0; row < rows; row++) {
                sum += ends.get(row + 1) - ends.get(row);
            }
        } else {
            int width = ((BaseFixedWidthVector) column).getTypeWidth();
            ByteBuffer values = bytes(column.getDataBuffer(), (long) width * rows);
            for (int row = 0; row < rows; row++) {
                sum += width == Integer.BYTES ? values.getInt(row * width) : values.getLong(row * width);
            }
        }
        return sum;
    }

    private static ByteBuffer bytes(ArrowBuf buffer, long length) {
        return buffer.nioBuffer(0, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
