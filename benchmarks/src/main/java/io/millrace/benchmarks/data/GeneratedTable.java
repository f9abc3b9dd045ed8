package io.millrace.benchmarks.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A generated table: a folder of Parquet files, each a function of its number alone. */
public final class GeneratedTable<R> {
    static final int FILES = 8;

    private final String name;
    private final List<TableColumn<R>> columns;
    private final IntFunction<Iterable<R>> rowsOfFile;

    GeneratedTable(String name, List<TableColumn<R>> columns, IntFunction<Iterable<R>> rowsOfFile) {
        this.name = name;
        this.columns = List.copyOf(columns);
        this.rowsOfFile = rowsOfFile;
    }

    /** A table whose values are functions of the row number. */
    static GeneratedTable<Long> numbered(String name, long rows, List<TableColumn<Long>> columns) {
        return new GeneratedTable<>(
                name,
                columns,
                file -> () -> LongStream.range(rows * file / FILES, rows * (file + 1) / FILES)
                        .iterator());
    }

    public String name() {
        return name;
    }

    /** The columns as in {@code a bigint, b date}. */
    public String schema() {
        return columns.stream()
                .map(column -> column.name() + " " + column.sqlType())
                .collect(Collectors.joining(", "));
    }

    public Path folderIn(Path parent) {
        return parent.resolve(name);
    }

    /** Writes the table's folder, unless an earlier call completed it. */
    public void generateIn(Path parent) throws IOException {
        Path folder = folderIn(parent);
        Path marker = folder.resolve("_SUCCESS");
        if (Files.exists(marker)) {
            return;
        }
        System.err.println("Generating " + folder);
        Files.createDirectories(folder);
        IntStream.range(0, FILES)
                .parallel()
                .forEach(file -> ParquetFiles.write(
                        folder.resolve("part-" + file + ".snappy.parquet"), columns, rowsOfFile.apply(file)));
        Files.createFile(marker);
    }
}
