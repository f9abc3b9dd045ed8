package io.millrace.tuning.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.tuning.SortBuffer;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.junit.jupiter.api.Test;

class HeapRoomTest {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    @Test
    void grantsWhatIsAssuredAndWhatFits() {
        assertThat(new HeapRoom(HEAP).allows(HEAP)).isTrue();
        assertThat(new HeapRoom(1 << 20).allows(HEAP)).isFalse();
        System.gc();
        assertThat(new HeapRoom(1 << 20).allows(HEAP / 100)).isTrue();
    }

    @Test
    void keepsARepeatedAttemptToTheAssuredSize() throws IOException {
        JobConf job = MapSide.job(Text.class, Text.class, 400);
        job.setInt(SortBuffer.ASSURED_MB, 100);
        assertThat(Limits.of(job, attempt(0)).memoryBytes()).isEqualTo(400 << 20);
        assertThat(Limits.of(job, attempt(1)).memoryBytes()).isEqualTo(100 << 20);
    }

    @Test
    void halvesTheLimitOfAnAttemptThatCannotBeRepeated() throws IOException {
        JobConf job = MapSide.job(Text.class, Text.class, 400);
        TaskAttemptID local = TaskAttemptID.forName("attempt_local7_0001_m_000000_0");
        assertThat(Limits.of(job, local).memoryBytes()).isEqualTo(400 << 20);
        job.setInt(SortBuffer.ASSURED_MB, 100);
        assertThat(Limits.of(job, local).memoryBytes()).isEqualTo(200 << 20);
        job.setMaxMapAttempts(1);
        assertThat(Limits.of(job, attempt(0)).memoryBytes()).isEqualTo(200 << 20);
    }

    private static TaskAttemptID attempt(int number) {
        return TaskAttemptID.forName("attempt_1_0001_m_000000_" + number);
    }
}
