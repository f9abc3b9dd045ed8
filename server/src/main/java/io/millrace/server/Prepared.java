package io.millrace.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.millrace.jobs.SqlDescription;
import java.time.Duration;
import java.util.List;
import org.apache.arrow.flight.CallStatus;
import org.jspecify.annotations.Nullable;

/** The prepared statements. Clients that vanish never close theirs, so idle ones are forgotten. */
final class Prepared {
    private static final long MEMORY_BYTES = 128 << 20;
    private static final int OVERHEAD_BYTES = 16 << 10;
    private static final long COLUMN_BYTES = 128;

    /** The description is from the time of preparing, when parameters had no values. */
    record Entry(Query query, SqlDescription description, long parameterBytes) {
        int weight() {
            return (int) (OVERHEAD_BYTES
                    + COLUMN_BYTES * description.result().size()
                    + 2 * (query.text().length() + parameterBytes));
        }
    }

    private final Cache<ByteString, Entry> statements = CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofHours(12))
            .maximumWeight(MEMORY_BYTES)
            .weigher((ByteString handle, Entry entry) -> entry.weight())
            .build();

    ByteString add(Query query, SqlDescription description) {
        ByteString handle = ByteString.copyFromUtf8(Token.unguessable());
        statements.put(handle, new Entry(query, description, 0));
        return handle;
    }

    Entry get(ByteString handle) {
        Entry entry = statements.getIfPresent(handle);
        if (entry == null) {
            throw CallStatus.NOT_FOUND
                    .withDescription("This prepared statement is closed or has expired. Prepare it again.")
                    .toRuntimeException();
        }
        return entry;
    }

    void bind(ByteString handle, List<@Nullable Object> values, long bytes) {
        Entry entry = get(handle);
        statements.asMap().replace(handle, new Entry(entry.query().with(values), entry.description(), bytes));
    }

    void close(ByteString handle) {
        statements.invalidate(handle);
    }
}
