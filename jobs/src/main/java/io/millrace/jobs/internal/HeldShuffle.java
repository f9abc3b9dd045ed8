package io.millrace.jobs.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle between the threads of one JVM. Blocks stay in the heap while they fit, and the rest are appended to one
 * file. They are large enough to be read back one by one, in the order that Hadoop would give them, so nothing is merged.
 */
final class HeldShuffle implements Closeable {
    /** What any block takes of the heap, beside its bytes. */
    private static final int ENTRY_BYTES = 64;

    /** The rest of the room is kept for the entries of blocks in the file. */
    private static final double SHARE_BEFORE_SPILLING = 0.9;

    /** With more, the collector's copying of the blocks costs more than writing them to the file. */
    private static final long MOST_HELD_BYTES = 192 * ByteSize.MIB;

    private static final int CACHED_PER_HELD_BYTE = 4;

    private final ShuffleRoom room;
    private final SpillFolders folders;
    private final Map<Integer, List<Block>> blocksOfReducer = new HashMap<>();
    private long heapBytes;
    private long fileBytes;
    private long blockCount;
    private long blockBytes;
    private @Nullable FileChannel file;

    /** Without bytes, it is in the file at the position. */
    private record Block(long key, int map, byte @Nullable [] bytes, long position, int length) {}

    HeldShuffle(ShuffleRoom room, SpillFolders folders) {
        this.room = room;
        this.folders = folders;
    }

    /** Whether the maps sent more than it may hold, which fails them. */
    synchronized boolean overflowed() {
        return heapBytes > room.heapBytes();
    }

    /** What Hadoop would have counted, under its names. */
    synchronized Map<String, Long> counters() {
        return Map.of(
                TaskCounter.MAP_OUTPUT_RECORDS.name(), blockCount,
                TaskCounter.MAP_OUTPUT_BYTES.name(), blockBytes,
                TaskCounter.REDUCE_INPUT_RECORDS.name(), blockCount,
                TaskCounter.REDUCE_SHUFFLE_BYTES.name(), blockBytes);
    }

    RunningTask.MapOutput from(int map) {
        return new RunningTask.MapOutput() {
            @Override
            public void write(long key, byte[] bytes, int length) throws IOException {
                if (claimHeap(length)) {
                    add(new Block(key, map, Arrays.copyOf(bytes, length), 0, length));
                } else {
                    add(new Block(key, map, null, append(bytes, length), length));
                }
            }

            @Override
            public boolean wantsCompression() {
                return isShortOfRoom();
            }
        };
    }

    /** LZ4 is slower than the system's file cache, which is taken to have a few times the room that the heap has. */
    private synchronized boolean isShortOfRoom() {
        return !room.spills() || fileBytes / CACHED_PER_HELD_BYTE > room.heapBytes();
    }

    /** Each block is let go as it is handed over. */
    synchronized RunningTask.ReduceInput to(int reducer, DoubleConsumer progress) {
        List<Block> blocks = blocksOfReducer.getOrDefault(reducer, new ArrayList<>());
        blocksOfReducer.remove(reducer);
        blocks.sort(Comparator.comparingLong(Block::key).thenComparingInt(Block::map));
        int count = blocks.size();
        Queue<Block> remaining = new ArrayDeque<>(blocks);
        return () -> {
            progress.accept(1 - (double) remaining.size() / Math.max(1, count));
            Block block = remaining.poll();
            return block == null ? null : new RunningTask.Fetched(block.key(), read(block));
        };
    }

    /** False if the block belongs in the file. */
    private synchronized boolean claimHeap(int length) {
        boolean stays = !room.spills()
                || heapBytes + length <= Math.min((double) MOST_HELD_BYTES, SHARE_BEFORE_SPILLING * room.heapBytes());
        heapBytes += ENTRY_BYTES + (stays ? length : 0);
        if (overflowed()) {
            throw new MillraceException(ErrorCode.OUT_OF_MEMORY, "The stage shuffles more than one JVM can hold.");
        }
        return stays;
    }

    private synchronized void add(Block block) {
        blockCount++;
        blockBytes += block.length();
        blocksOfReducer
                .computeIfAbsent(ShuffleKey.reducer(block.key()), reducer -> new ArrayList<>())
                .add(block);
    }

    private long append(byte[] bytes, int length) throws IOException {
        FileChannel channel;
        long position;
        synchronized (this) {
            if (file == null) {
                file = FileChannel.open(
                        folders.newFile(),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            channel = file;
            position = fileBytes;
            fileBytes += length;
        }
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length); rest.hasRemaining(); ) {
            channel.write(rest, position + rest.position());
        }
        return position;
    }

    private byte[] read(Block block) throws IOException {
        if (block.bytes() != null) {
            return block.bytes();
        }
        ByteBuffer bytes = ByteBuffer.allocate(block.length());
        while (bytes.hasRemaining()) {
            if (requireNonNull(file).read(bytes, block.position() + bytes.position()) < 0) {
                throw new EOFException("The shuffle's temporary file was cut short");
            }
        }
        return bytes.array();
    }

    @Override
    public synchronized void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
