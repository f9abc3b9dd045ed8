package io.millrace.server;

import io.millrace.jobs.SqlDescription;
import java.util.List;

/** What a client needs to fetch a result: a claim for each endpoint. Rows and bytes are unknown while its query runs. */
record Offer(SqlDescription description, List<Tickets.Claim> claims, long rows, long bytes) {
    static final long UNKNOWN = -1;

    ResultId id() {
        return claims.get(0).result();
    }
}
