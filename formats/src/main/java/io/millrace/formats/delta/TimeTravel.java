package io.millrace.formats.delta;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionValues;
import io.millrace.formats.ReadOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the version that the read options ask for. */
final class TimeTravel {
    private TimeTravel() {}

    static boolean isAskedFor(ReadOptions options) {
        return options.get("version").isPresent() || options.get("timestamp").isPresent();
    }

    static Snapshot load(DeltaLog log, ReadOptions options) throws IOException {
        Optional<String> version = options.get("version");
        Optional<String> timestamp = options.get("timestamp");
        if (version.isPresent() && timestamp.isPresent()) {
            throw refusal("Both a version and a timestamp are given for " + log.root() + ". Give one of them.");
        }
        if (version.isPresent()) {
            return atVersion(log, version.get());
        }
        return timestamp.isPresent() ? atTime(log, timestamp.get()) : log.latest();
    }

    private static Snapshot atVersion(DeltaLog log, String text) throws IOException {
        if (!text.matches("[0-9]{1,18}")) {
            throw refusal("The version \"" + text + "\" is not a whole number. Give one from 0 on.");
        }
        long version = Long.parseLong(text);
        try {
            return log.at(version);
        } catch (MillraceException failure) {
            if (failure.code() != ErrorCode.CORRUPT_FILE) {
                throw failure;
            }
            Snapshot latest = log.latest();
            long earliest = log.versionAt(latest, 0, true).version();
            if (version >= earliest && version <= latest.version()) {
                throw failure;
            }
            throw refusal(log.root() + " has no version " + version + ". Give one from " + earliest + " to "
                    + latest.version() + ".");
        }
    }

    private static Snapshot atTime(DeltaLog log, String text) throws IOException {
        Column parsed = PartitionValues.parse(DataType.TIMESTAMP, Collections.<@Nullable String>singletonList(text));
        if (parsed.isNull(0)) {
            throw refusal("The timestamp \"" + text + "\" is not a time. Write it like 2025-03-01 12:00:00, which is"
                    + " in UTC, or add an offset.");
        }
        long millis = Math.floorDiv(((LongColumn) parsed).values()[0], 1000);
        Snapshot latest = log.latest();
        DeltaLog.Moment then = log.versionAt(latest, millis, true);
        if (then.millis() > millis) {
            throw refusal(log.root() + " has no version as old as " + text + ". Its earliest is " + then.version()
                    + ", of " + Instant.ofEpochMilli(then.millis()) + ".");
        }
        if (then.version() == latest.version() && millis > Math.max(then.millis(), System.currentTimeMillis())) {
            throw refusal("The timestamp " + text + " is yet to come. Leave it out to read the latest version of "
                    + log.root() + ".");
        }
        return then.version() == latest.version() ? latest : log.at(then.version());
    }

    private static MillraceException refusal(String detail) {
        return new MillraceException(ErrorCode.INVALID_OPTION, detail);
    }
}
