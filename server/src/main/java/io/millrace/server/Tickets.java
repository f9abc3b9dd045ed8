package io.millrace.server;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;

/** Writes and checks tickets. Each says all there is to know of it, so it is good after a restart too. */
final class Tickets {
    private static final int FIELDS = 4;

    /** The files of a result from {@code from} up to {@code to}, by their order of name. */
    record Claim(ResultId result, int from, int to) {}

    private final Token token;

    Tickets(Token token) {
        this.token = token;
    }

    static FlightRuntimeException gone() {
        return CallStatus.NOT_FOUND
                .withDescription("This result has expired, or is no longer kept. Run the query again.")
                .toRuntimeException();
    }

    Ticket issue(Claim claim) {
        String text = claim.result() + "/" + claim.from() + "/" + claim.to();
        ByteString handle = ByteString.copyFromUtf8(text + "/" + token.sign(text));
        return new Ticket(Any.pack(TicketStatementQuery.newBuilder()
                        .setStatementHandle(handle)
                        .build())
                .toByteArray());
    }

    static ByteString handleOf(FlightEndpoint endpoint) {
        return FlightSqlUtils.unpackAndParseOrThrow(endpoint.getTicket().getBytes(), TicketStatementQuery.class)
                .getStatementHandle();
    }

    Claim check(ByteString ticket) {
        String handle = ticket.toStringUtf8();
        String[] fields = handle.split("/", -1);
        if (fields.length != FIELDS
                || !Token.same(fields[3], token.sign(handle.substring(0, handle.lastIndexOf('/'))))) {
            throw CallStatus.UNAUTHORIZED
                    .withDescription("This server did not issue this ticket.")
                    .toRuntimeException();
        }
        ResultId result =
                ResultId.parse(fields[0]).filter(id -> !id.hasExpired()).orElseThrow(Tickets::gone);
        return new Claim(result, Integer.parseInt(fields[1]), Integer.parseInt(fields[2]));
    }
}
