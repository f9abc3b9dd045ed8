package io.millrace.benchmarks.scale;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/** Makes a table of very many files out of hard links to a few, which take no space. */
final class LinkedFiles {
    private LinkedFiles() {}

    /** Takes the originals in turn. {@code partitionOf} gives each file's folder within the table, or "". */
    static Path link(List<Path> originals, int files, IntFunction<String> partitionOf, Path table) throws IOException {
        for (int file = 0; file < files; file++) {
            Path folder = table.resolve(partitionOf.apply(file));
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.createLink(folder.resolve("part-" + file + ".parquet"), originals.get(file % originals.size()));
        }
        return table;
    }
}
