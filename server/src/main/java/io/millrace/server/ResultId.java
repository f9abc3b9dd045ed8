package io.millrace.server;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A result's name, which is also its folder's. It holds the time of expiry, so that any later server can remove it. */
record ResultId(Instant expiry, String random) {
    private static final Pattern FORM = Pattern.compile("result-(\\d{1,18})-([0-9a-f]{32})");

    static ResultId expiringIn(Duration life) {
        return new ResultId(Instant.ofEpochMilli(System.currentTimeMillis() + life.toMillis()), Token.unguessable());
    }

    static Optional<ResultId> parse(String name) {
        Matcher parts = FORM.matcher(name);
        return parts.matches()
                ? Optional.of(new ResultId(Instant.ofEpochMilli(Long.parseLong(parts.group(1))), parts.group(2)))
                : Optional.empty();
    }

    boolean hasExpired() {
        return !Instant.now().isBefore(expiry);
    }

    @Override
    public String toString() {
        return "result-" + expiry.toEpochMilli() + "-" + random;
    }
}
