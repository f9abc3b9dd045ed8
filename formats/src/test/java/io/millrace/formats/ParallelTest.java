package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
    private static final List<Integer> ITEMS = IntStream.range(0, 40).boxed().toList();

    @Test
    void nestedCallsShareTheThreads() throws IOException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        List<List<Integer>> results = Parallel.map(
                List.of(0, 100),
                8,
                base -> Parallel.map(ITEMS, 8, item -> {
                    threads.add(Thread.currentThread());
                    return base + item;
                }));
        assertThat(results.get(1)).isEqualTo(IntStream.range(100, 140).boxed().toList());
        assertThat(threads).hasSizeLessThanOrEqualTo(8);
    }

    @Test
    void changesEndBeforeTheEarliestFailureIsThrownEvenWhenInterrupted() {
        CountDownLatch laterFailed = new CountDownLatch(1);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> Parallel.change(List.of(0, 1), item -> {
                    if (item == 1) {
                        laterFailed.countDown();
                    }
                    while (laterFailed.getCount() > 0) {
                        Thread.onSpinWait();
                    }
                    throw new IOException("item " + item);
                }))
                .hasMessage("item 0");
        assertThat(Thread.interrupted()).isTrue();
    }
}
