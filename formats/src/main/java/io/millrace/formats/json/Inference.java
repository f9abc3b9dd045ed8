package io.millrace.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.text.LineTable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Finds the keys and types of some lines. An instance serves one thread. */
final class Inference implements Records.Handler {
    static final int MAX_COLUMNS = 10_000;

    /** Bounds the memory of inference, in which a map counts as a struct until it has too many keys. */
    static final int MAX_KEYS = 200_000;

    private static final long SAMPLE_BYTES = 4 << 20;
    private static final int MIN_SAMPLE_ROWS = 16;
    private static final int MAX_SAMPLE_ROWS = 8192;
    private static final long MIN_SPLIT_BYTES = 8 << 20;

    private final String name;
    private final ReadOptions options;
    private final Shape record = new Shape(this, true);
    private final Digits digits = new Digits();
    private ReadLog.@Nullable BadRecord firstBad;
    private int columns;
    private int keys;

    private Inference(String name, ReadOptions options) {
        this.name = name;
        this.options = options;
    }

    /** Looks at every line of a small input or when the options say so, and else at lines from all over it. */
    static Slot infer(Configuration conf, Table lines, Schema given, ReadOptions options) throws IOException {
        Scan scan = lines.scan(Records.LINE_COLUMNS, null);
        Inference whole = new Inference(lines.name(), options);
        long textBytes = scan.decodedBytes(LineTable.LINE);
        if (!options.infersFromAll() && textBytes > SAMPLE_BYTES) {
            double rows = (double) scan.rows() * SAMPLE_BYTES / textBytes;
            for (Batch batch : scan.sample((int) Math.max(MIN_SAMPLE_ROWS, Math.min(MAX_SAMPLE_ROWS, rows)))) {
                whole.add(batch);
            }
        }
        if (whole.columns == 0) {
            int threads = Runtime.getRuntime().availableProcessors();
            List<Split> splits = scan.splits(Math.max(MIN_SPLIT_BYTES, scan.storedBytes() / threads));
            for (Inference part : Parallel.map(splits, threads, split -> whole.ofSplit(conf, split))) {
                whole.record.add(part.record);
                whole.firstBad = whole.firstBad != null ? whole.firstBad : part.firstBad;
            }
        }
        return whole.result(given);
    }

    private Inference ofSplit(Configuration conf, Split split) throws IOException {
        Inference part = new Inference(name, options);
        try (BatchReader reader = split.open(conf, part::rejected)) {
            reader.drainTo(part::add);
        }
        return part;
    }

    private Slot result(Schema given) {
        if (columns > 0 || given.size() > 0) {
            return record.toSlot().withGiven(given);
        }
        throw firstBad != null
                ? firstBad.failure()
                : new MillraceException(
                        ErrorCode.AMBIGUOUS_INPUT,
                        name
                                + " holds no JSON object with a key, so its columns are unknown. Give them with --schema.");
    }

    private void add(Batch lines) throws IOException {
        Records records = new Records(lines, this::rejected);
        // A line that is to be skipped must leave no trace, and what a shape has taken in cannot be undone.
        Records sound = options.skipsBadRecords() ? records.wellFormed() : records;
        boolean more = true;
        while (more) {
            more = sound.next(this);
        }
    }

    private void rejected(ReadLog.BadRecord bad) {
        if (!options.skipsBadRecords()) {
            throw bad.failure();
        }
        firstBad = firstBad != null ? firstBad : bad;
    }

    @Override
    public void read(JsonParser parser) throws IOException {
        record.add(parser, JsonToken.START_OBJECT);
    }

    Digits digits() {
        return digits;
    }

    void countKey(boolean isColumn) {
        columns += isColumn ? 1 : 0;
        if (columns > MAX_COLUMNS || ++keys > MAX_KEYS) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    name + " has more than " + (columns > MAX_COLUMNS ? MAX_COLUMNS + " columns" : MAX_KEYS + " keys")
                            + ". Where keys are data, such as ids, put them in one nested object, which is read as a map.");
        }
    }
}
