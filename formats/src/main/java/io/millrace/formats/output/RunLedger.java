package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The run ids committed to an output folder, one a line in a hidden file there.
 *
 * <p>The file is never changed. A run stages a longer one under a new name, which arrives and is undone with its data,
 * and removes the earlier ones after its commit. The highest generation counts.
 */
final class RunLedger {
    static final String NAME = "_millrace-runs-\\d{12}-\\p{XDigit}+";

    private static final String PREFIX = "_millrace-runs-";
    private static final Pattern ENTRY = Pattern.compile("\\S+ \\d{1,19}");
    private static final int MOST_ENTRIES = 100_000;

    private final Store store;
    private final Path folder;

    /** Oldest first. */
    private final List<String> files;

    RunLedger(Store store, Path folder) throws IOException {
        this.store = store;
        this.folder = folder;
        files = store.list(folder).stream()
                .map(entry -> entry.getPath().getName())
                .filter(name -> name.startsWith(PREFIX) && name.matches(NAME))
                .sorted()
                .toList();
    }

    OptionalLong digestOf(String id) throws IOException {
        String start = URLEncoder.encode(id, UTF_8) + " ";
        return entries().stream()
                .filter(entry -> entry.startsWith(start))
                .mapToLong(entry -> Long.parseUnsignedLong(entry.substring(start.length())))
                .findFirst();
    }

    /** Writes the next generation into a staged folder, unless it would be empty, and returns its name. */
    List<String> stage(Path data, @Nullable RunKey key) throws IOException {
        List<String> entries = new ArrayList<>(entries());
        if (key != null) {
            entries.add(URLEncoder.encode(key.id(), UTF_8) + " " + key.argumentsDigest());
        }
        if (entries.isEmpty()) {
            return List.of();
        }
        long generation =
                files.isEmpty() ? 0 : Long.parseLong(newest().substring(PREFIX.length(), newest().lastIndexOf('-')));
        String name = String.format(
                Locale.ROOT,
                "%s%012d-%x",
                PREFIX,
                generation + 1,
                ThreadLocalRandom.current().nextInt());
        List<String> kept = entries.subList(Math.max(0, entries.size() - MOST_ENTRIES), entries.size());
        store.makeFolder(data);
        store.write(new Path(data, name), String.join("\n", kept) + "\n");
        return List.of(name);
    }

    /** Call once the next generation is committed. */
    void removeSuperseded() throws IOException {
        for (String file : files) {
            store.delete(new Path(folder, file));
        }
    }

    private String newest() {
        return files.get(files.size() - 1);
    }

    private List<String> entries() throws IOException {
        if (files.isEmpty()) {
            return List.of();
        }
        Path file = new Path(folder, newest());
        List<String> entries = store.read(file).lines().toList();
        if (entries.isEmpty() || !entries.stream().allMatch(ENTRY.asMatchPredicate())) {
            throw new MillraceException(
                    ErrorCode.CORRUPT_FILE,
                    file + " should list the run ids committed to its folder, but is damaged. Restore it, or delete it"
                            + " to forget those ids.");
        }
        return entries;
    }
}
