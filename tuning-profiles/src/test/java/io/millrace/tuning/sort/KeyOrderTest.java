package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyOrderTest {
    @ParameterizedTest
    @EnumSource
    void prefixesNeverContradictTheComparator(Keys keys) {
        JobConf job = keys.job(NullWritable.class, 1);
        KeyOrder order = KeyOrder.of(job.getMapOutputKeyClass(), job.getOutputKeyComparator());
        assertThat(order.isStandard()).isEqualTo(keys.compareTo(Keys.TEXT_REVERSED) < 0);
        for (int i = 0; i < 5000; i++) {
            byte[] a = MapSide.serialise(keys.key(i)).array();
            byte[] b = MapSide.serialise(keys.key(i + 1)).array();
            long prefix = order.prefix(a, 0, a.length);
            int byPrefix = Long.compareUnsigned(prefix, order.prefix(b, 0, b.length));
            if (byPrefix != 0 || order.prefixIsWholeKey()) {
                assertThat(Integer.signum(byPrefix))
                        .isEqualTo(Integer.signum(order.compare(a, 0, a.length, b, 0, b.length)));
            }
            byte[] surrounded = new byte[a.length + 20];
            Arrays.fill(surrounded, (byte) 0x5A);
            System.arraycopy(a, 0, surrounded, 3, a.length);
            assertThat(order.prefix(surrounded, 3, a.length)).isEqualTo(prefix);
        }
    }
}
