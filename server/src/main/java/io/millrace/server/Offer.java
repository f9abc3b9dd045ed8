package io.millrace.server;

import io.millrace.jobs.SqlDescription;
import java.util.List;

/** What a client needs to fetch a result: a claim for each endpoint. Rows and bytes are -1 while its query runs. */
record Offer(SqlDescription description, List<Tickets.Claim> claims, long rows, long bytes) {
    ResultId id() {
        return claims.get(0).result();
    }
}
