package io.millrace.jobs.internal;

import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** The shuffle of a small stage in the driver: its blocks stay in memory, and are put in order as Hadoop would. */
final class HeldShuffle {
    private final long limitBytes;
    private final List<Block> blocks = new ArrayList<>();
    private long bytes;

    private record Block(long key, int map, byte[] bytes) {}

    HeldShuffle(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Whether the maps sent more than it may hold, which fails them. */
    synchronized boolean overflowed() {
        return bytes > limitBytes;
    }

    RunningTask.MapOutput from(int map) {
        return (key, block, length) -> add(new Block(key, map, Arrays.copyOf(block, length)));
    }

    synchronized RunningTask.ReduceInput to(int reducer) {
        Iterator<Block> remaining = blocks.stream()
                .filter(block -> ShuffleKey.reducer(block.key()) == reducer)
                .sorted(Comparator.comparingLong(Block::key).thenComparingInt(Block::map))
                .iterator();
        return () -> {
            Block block = remaining.hasNext() ? remaining.next() : null;
            return block == null ? null : new RunningTask.Fetched(block.key(), block.bytes());
        };
    }

    private synchronized void add(Block block) {
        bytes += block.bytes().length;
        if (overflowed()) {
            throw new MillraceException(ErrorCode.OUT_OF_MEMORY, "The stage shuffles more than the driver can hold.");
        }
        blocks.add(block);
    }
}
