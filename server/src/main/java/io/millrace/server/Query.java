package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ByteSize;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.jspecify.annotations.Nullable;

/** A query, with what its connection says about it. */
record Query(String text, String defaultSchema, Map<String, String> tags, List<@Nullable Object> parameters) {
    /** Of the text, and again of the parameters. */
    static final int MAX_BYTES = 256 << 10;

    private static final String SCHEMA_HEADER = "schema";
    private static final String TAG_PREFIX = "tag.";

    /** Drivers send a connection's properties as headers of each call. */
    static Query of(String text, CallContext call) {
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            throw Statuses.pastLimit(
                    "The query is longer than " + ByteSize.format(MAX_BYTES) + ". Put long lists in a table.");
        }
        CallHeaders headers = call.getMiddleware(FlightConstants.HEADER_KEY).headers();
        Map<String, String> tags = new TreeMap<>();
        for (String key : headers.keys()) {
            if (key.startsWith(TAG_PREFIX) && !key.endsWith("-bin")) {
                tags.put(key.substring(TAG_PREFIX.length()), headers.get(key));
            }
        }
        return new Query(
                text, Objects.requireNonNullElse(headers.get(SCHEMA_HEADER), Tables.DEFAULT_SCHEMA), tags, List.of());
    }

    Query with(List<@Nullable Object> values) {
        return new Query(text, defaultSchema, tags, values);
    }
}
