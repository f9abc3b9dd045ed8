package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.hash.KeyTable;
import java.io.IOException;

/**
 * Drops rows whose key it has already passed on, as far as a memory limit lets it remember. Every key passes at least
 * once. While keys hardly repeat it looks at only a fraction of the rows.
 */
public final class DistinctKeys implements BatchSink {
    private static final double WORTHWHILE_PASS_SHARE = 0.8;
    private static final int BYPASS_FACTOR = 16;

    private final JoinSpec.Input input;
    private final long limitBytes;
    private final BatchSink next;
    private KeyTable seen;
    private long rowsSeen;
    private long rowsToBypass;

    public DistinctKeys(JoinSpec.Input input, long limitBytes, BatchSink next) {
        this.input = input;
        this.limitBytes = limitBytes;
        this.next = next;
        this.seen = new KeyTable(input.keyTypes(), 0);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (rowsToBypass > 0) {
            rowsToBypass -= batch.size();
            next.accept(batch);
            return;
        }
        int known = seen.size();
        int[] ids = seen.add(batch.select(input.keys()));
        int[] rowOfNewKey = new int[seen.size() - known];
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] >= known) {
                rowOfNewKey[ids[row] - known] = row;
            }
        }
        rowsSeen += batch.size();
        if (rowOfNewKey.length > 0) {
            next.accept(rowOfNewKey.length == batch.size() ? batch : batch.gather(rowOfNewKey, 0, rowOfNewKey.length));
        }
        // The table doubles as it grows.
        if (2 * seen.retainedBytes() > limitBytes) {
            rowsToBypass = seen.size() > WORTHWHILE_PASS_SHARE * rowsSeen ? BYPASS_FACTOR * rowsSeen : 0;
            seen = new KeyTable(input.keyTypes(), 0);
            rowsSeen = 0;
        }
    }

    @Override
    public void finish() throws IOException {
        next.finish();
    }
}
