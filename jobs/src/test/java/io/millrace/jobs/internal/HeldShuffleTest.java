package io.millrace.jobs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldShuffleTest {
    private final Configuration conf = new Configuration(false);

    @TempDir
    Path disk;

    private record Sent(long key, byte[] bytes) {}

    @BeforeEach
    void nameDisk() {
        conf.set("mapreduce.cluster.local.dir", disk.toString());
    }

    /** The blocks take about 4 MB. */
    @ParameterizedTest
    @ValueSource(longs = {600_000, 3_000_000, 100_000_000})
    void reducersGetEveryBlockInOrderHoweverManyFitTheHeap(long heapBytes) throws IOException {
        List<List<Sent>> maps = IntStream.range(0, 4).mapToObj(this::blocks).toList();
        try (HeldShuffle shuffle = new HeldShuffle(new ShuffleRoom(heapBytes, true), SpillFolders.of(conf))) {
            IntStream.range(0, maps.size()).parallel().forEach(map -> send(maps.get(map), shuffle.from(map)));

            for (int reducer = 0; reducer < 4; reducer++) {
                int wanted = reducer;
                List<Double> progress = new ArrayList<>();
                RunningTask.ReduceInput input = shuffle.to(reducer, progress::add);
                for (Sent sent : maps.stream()
                        .flatMap(List::stream)
                        .filter(block -> ShuffleKey.reducer(block.key()) == wanted)
                        .sorted(Comparator.comparingLong(Sent::key))
                        .toList()) {
                    RunningTask.Fetched fetched = input.next();
                    assertThat(fetched.key()).isEqualTo(sent.key());
                    assertThat(fetched.block()).isEqualTo(sent.bytes());
                }
                assertThat(input.next()).isNull();
                assertThat(progress).isSorted().endsWith(1.0);
            }
        }
        assertThat(disk).isEmptyDirectory();
    }

    @Test
    void itOverflowsWithoutADiskOrWithoutRoomForTheIndex() throws IOException {
        for (ShuffleRoom room : List.of(new ShuffleRoom(100_000, false), new ShuffleRoom(5000, true))) {
            try (HeldShuffle shuffle = new HeldShuffle(room, SpillFolders.of(conf))) {
                assertThatThrownBy(() -> send(blocks(0), shuffle.from(0))).isInstanceOf(MillraceException.class);
                assertThat(shuffle.overflowed()).isTrue();
            }
        }
    }

    @Test
    void blocksAreCompressedOnlyWhereRoomIsShort() throws IOException {
        try (HeldShuffle roomy = new HeldShuffle(new ShuffleRoom(500_000, true), SpillFolders.of(conf));
                HeldShuffle tight = new HeldShuffle(new ShuffleRoom(150_000, true), SpillFolders.of(conf));
                HeldShuffle diskless = new HeldShuffle(new ShuffleRoom(500_000, false), SpillFolders.of(conf))) {
            send(blocks(0), roomy.from(0));
            send(blocks(0), tight.from(0));

            assertThat(roomy.from(1).wantsCompression()).isFalse();
            assertThat(tight.from(1).wantsCompression()).isTrue();
            assertThat(diskless.from(0).wantsCompression()).isTrue();
        }
    }

    private List<Sent> blocks(int seed) {
        Random random = new Random(seed);
        List<Sent> blocks = new ArrayList<>();
        while (blocks.size() < 200) {
            byte[] bytes = new byte[1 + random.nextInt(10_000)];
            random.nextBytes(bytes);
            blocks.add(new Sent(ShuffleKey.of(random.nextInt(3), random.nextInt(5), random.nextInt(2)), bytes));
        }
        return blocks;
    }

    private static void send(List<Sent> blocks, RunningTask.MapOutput output) {
        try {
            for (Sent block : blocks) {
                byte[] reused = Arrays.copyOf(block.bytes(), block.bytes().length + 3);
                output.write(block.key(), reused, block.bytes().length);
                Arrays.fill(reused, (byte) 0);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
