package io.millrace.formats.json;

import io.millrace.columnar.batch.Batch;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.text.LineTable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan of lines, of which some keys are wanted. */
final class JsonScan implements Scan {
    /** Each comes from another place, which costs a call to the NameNode and one to a DataNode. */
    private static final int ROWS_FOR_SIZES = 12;

    private final Scan lines;
    private final JsonRows parsed;
    private final ReadLog sampleLog;
    private double @Nullable [] sharesOfText;

    JsonScan(Scan lines, JsonRows parsed, ReadOptions options) {
        this.lines = lines;
        this.parsed = parsed;
        sampleLog = options.skipsBadRecords() ? bad -> {} : ReadLog.STRICT;
    }

    @Override
    public long rows() {
        return lines.rows();
    }

    @Override
    public boolean isCertain() {
        return false;
    }

    @Override
    public long storedBytes() {
        return lines.storedBytes();
    }

    @Override
    public synchronized long decodedBytes(int column) {
        if (sharesOfText == null) {
            try {
                sharesOfText = measureShares();
            } catch (IOException e) {
                throw MillraceException.from(e);
            }
        }
        return Math.round(sharesOfText[column] * lines.decodedBytes(LineTable.LINE));
    }

    private double[] measureShares() throws IOException {
        List<Batch> sampled = lines.sample(ROWS_FOR_SIZES);
        double textBytes = 1;
        for (Batch batch : sampled) {
            textBytes += batch.column(LineTable.LINE).valueBytes(0, batch.size());
        }
        double[] shares = new double[parsed.columns().size()];
        for (Batch batch : parsed.fromAll(sampled, sampleLog)) {
            for (int column = 0; column < shares.length; column++) {
                shares[column] += batch.column(column).valueBytes(0, batch.size()) / textBytes;
            }
        }
        return shares;
    }

    @Override
    public String describe() {
        return "JSON Lines, " + parsed.columns().size() + " of "
                + parsed.record().children().size() + " columns, read as " + lines.describe();
    }

    @Override
    public List<Split> splits(long targetBytes) throws IOException {
        return parsed.fromSplits(lines.splits(targetBytes));
    }

    @Override
    public List<Batch> sample(int rows) throws IOException {
        return parsed.fromAll(lines.sample(rows), sampleLog);
    }
}
