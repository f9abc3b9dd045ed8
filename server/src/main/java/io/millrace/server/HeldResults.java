package io.millrace.server;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Small results, which wait in a bounded amount of memory for their one fetch. */
final class HeldResults {
    private static final int SMALL_BYTES = 1_000_000;
    private static final int MEMORY_BYTES = 64 << 20;

    private final Map<ResultId, List<byte[]>> held = new ConcurrentHashMap<>();
    private final Semaphore memory = new Semaphore(MEMORY_BYTES);

    /** Reads the files, which take at most {@code bytes} together, unless they are too large or memory is short. */
    boolean hold(ResultId id, List<Fetch.Part> files, long bytes) throws IOException {
        if (bytes >= SMALL_BYTES) {
            return false;
        }
        List<byte[]> contents = new ArrayList<>();
        for (Fetch.Part file : files) {
            try (InputStream in = Channels.newInputStream(file.open())) {
                contents.add(in.readAllBytes());
            }
        }
        if (!memory.tryAcquire(size(contents))) {
            return false;
        }
        held.put(id, contents);
        return true;
    }

    boolean contains(ResultId id) {
        return held.containsKey(id);
    }

    /** Hands a result over and forgets it. */
    Optional<List<Fetch.Part>> take(ResultId id) {
        List<byte[]> contents = held.remove(id);
        if (contents == null) {
            return Optional.empty();
        }
        memory.release(size(contents));
        return Optional.of(contents.stream().map(Fetch.Part::of).toList());
    }

    void removeExpired() {
        held.keySet().stream().filter(ResultId::hasExpired).forEach(this::take);
    }

    private static int size(List<byte[]> contents) {
        return contents.stream().mapToInt(file -> file.length).sum();
    }
}
