package io.millrace.server;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightRuntimeException;

/** Our failures as Flight's. */
final class Statuses {
    private Statuses() {}

    static FlightRuntimeException of(Throwable failure) {
        if (failure instanceof FlightRuntimeException flight) {
            return flight;
        }
        MillraceException error = MillraceException.from(failure);
        CallStatus status = switch (error.code().kind()) {
            case USAGE, DATA -> CallStatus.INVALID_ARGUMENT;
            case RESOURCES, BUG -> error.code() == ErrorCode.INTERRUPTED ? CallStatus.CANCELLED : CallStatus.INTERNAL;
        };
        return status.withDescription(error.getMessage()).toRuntimeException();
    }

    static FlightRuntimeException pastLimit(String message) {
        return CallStatus.RESOURCE_EXHAUSTED.withDescription(message).toRuntimeException();
    }

    static FlightRuntimeException invalid(String message) {
        return CallStatus.INVALID_ARGUMENT.withDescription(message).toRuntimeException();
    }
}
