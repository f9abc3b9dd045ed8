package io.millrace.benchmarks.data;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files of a table or of a result. */
public final class DataFiles {
    private DataFiles() {}

    /** The files that Hadoop does not hide, by name, with those of partition folders. */
    public static List<Path> in(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                if (!entry.getFileName().toString().matches("[_.].*")) {
                    files.addAll(Files.isDirectory(entry) ? in(entry) : List.of(entry));
                }
            }
        }
        return files;
    }

    public static long bytes(Path folder) throws IOException {
        long bytes = 0;
        for (Path file : in(folder)) {
            bytes += Files.size(file);
        }
        return bytes;
    }

    /** Whoever runs first should not be the one to pay for a cold page cache. */
    public static void readIntoPageCache(Path folder) throws IOException {
        for (Path file : in(folder)) {
            Files.copy(file, OutputStream.nullOutputStream());
        }
    }
}
