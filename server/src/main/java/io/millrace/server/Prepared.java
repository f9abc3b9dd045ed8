package io.millrace.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import org.apache.arrow.flight.CallStatus;
import org.jspecify.annotations.Nullable;

/** The prepared statements. Clients that vanish never close theirs, so idle ones are forgotten. */
final class Prepared {
    private static final long MEMORY_BYTES = 128 << 20;
    private static final int OVERHEAD_BYTES = 16 << 10;

    private record Entry(Query query, long parameterBytes) {
        int weight() {
            return (int) (OVERHEAD_BYTES + 2 * (query.text().length() + parameterBytes));
        }
    }

    private final Cache<ByteString, Entry> statements = CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofHours(12))
            .maximumWeight(MEMORY_BYTES)
            .weigher((ByteString handle, Entry entry) -> entry.weight())
            .build();

    ByteString add(Query query) {
        ByteString handle = ByteString.copyFromUtf8(Token.unguessable());
        statements.put(handle, new Entry(query, 0));
        return handle;
    }

    Query get(ByteString handle) {
        Entry entry = statements.getIfPresent(handle);
        if (entry == null) {
            throw CallStatus.NOT_FOUND
                    .withDescription("This prepared statement is closed or has expired. Prepare it again.")
                    .toRuntimeException();
        }
        return entry.query();
    }

    void bind(ByteString handle, List<@Nullable Object> values, long bytes) {
        statements.asMap().replace(handle, new Entry(get(handle).with(values), bytes));
    }

    void close(ByteString handle) {
        statements.invalidate(handle);
    }
}
