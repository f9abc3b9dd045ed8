package io.millrace.tuning.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class MergePassesTest {
    @Property(tries = 300, seed = "6")
    void keepsTheOrderAndRewritesLittle(
            @ForAll @IntRange(max = 2000) int count, @ForAll @IntRange(min = 2, max = 130) int width)
            throws IOException {
        List<List<Integer>> runs =
                new ArrayList<>(IntStream.range(0, count).mapToObj(List::of).toList());
        AtomicLong rewritten = new AtomicLong();

        MergePasses.narrow(runs, width, neighbours -> {
            assertThat(neighbours).hasSizeBetween(2, width);
            List<Integer> merged = neighbours.stream().flatMap(List::stream).toList();
            rewritten.addAndGet(merged.size());
            return merged;
        });

        assertThat(runs).hasSize(Math.min(count, width));
        assertThat(runs.stream().flatMap(List::stream).toList())
                .isEqualTo(IntStream.range(0, count).boxed().toList());
        long levels = 0;
        for (long reach = width; reach < count; reach *= width) {
            levels++;
        }
        assertThat(rewritten.get()).isLessThanOrEqualTo((levels + 1) * count);
    }
}
