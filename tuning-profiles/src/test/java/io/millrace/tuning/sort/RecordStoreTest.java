package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordStoreTest {
    /** The budget rests on this forecast. */
    @ParameterizedTest
    @ValueSource(ints = {1, 100, 16_000, 40_000, 5_000_000})
    void neverTakesMoreThanItForecast(int longestValue) throws IOException {
        JobConf job = Keys.TEXT_REVERSED.job(BytesWritable.class, 1);
        MapOutput<Writable, Writable> output = MapOutput.of(job);
        RecordStore store = new RecordStore(output.order(), null, 1, 256 << 20, new Grouping());
        RecordBatch<Writable, Writable> batch = new RecordBatch<>(output);
        SplittableRandom random = new SplittableRandom(longestValue);
        long added = 0;
        while (store.bytes() < 12 << 20) {
            Writable value = new BytesWritable(new byte[random.nextInt(longestValue)]);
            if (batch.add(Keys.TEXT.key(random.nextInt(50_000)), value, 0)) {
                int last = batch.size() - 1;
                for (int[] range : new int[][] {{0, last}, {last, last + 1}}) {
                    long forecast = store.mostBytesWith(batch, range[0], range[1]);
                    store.add(batch, range[0], range[1]);
                    assertThat(store.bytes()).isLessThanOrEqualTo(forecast);
                }
                added += batch.size();
                batch.clear();
            }
        }
        StoredRecords records = store.sorted(() -> {});
        records.open(0);
        long read = 0;
        while (records.next()) {
            read += records.count;
        }
        assertThat(read).isEqualTo(added);
    }
}
