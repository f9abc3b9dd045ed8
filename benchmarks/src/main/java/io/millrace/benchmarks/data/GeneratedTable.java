package io.millrace.benchmarks.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A generated table: a folder of files, each a function of its number alone. */
public final class GeneratedTable<R> {
    static final int FILES = 8;

    private final String name;
    private final Format format;
    private final int files;
    private final List<TableColumn<R>> columns;
    private final IntFunction<Iterable<R>> rowsOfFile;

    GeneratedTable(
            String name, Format format, int files, List<TableColumn<R>> columns, IntFunction<Iterable<R>> rowsOfFile) {
        this.name = name;
        this.format = format;
        this.files = files;
        this.columns = List.copyOf(columns);
        this.rowsOfFile = rowsOfFile;
    }

    /** A Parquet table whose values are functions of the row number. */
    static GeneratedTable<Long> numbered(String name, long rows, List<TableColumn<Long>> columns) {
        return numbered(name, rows, FILES, columns);
    }

    static GeneratedTable<Long> numbered(String name, long rows, int files, List<TableColumn<Long>> columns) {
        return new GeneratedTable<>(
                name,
                Format.PARQUET,
                files,
                columns,
                file -> () -> LongStream.range(rows * file / files, rows * (file + 1) / files)
                        .iterator());
    }

    /** The same rows in another format, under a name such as {@code orders_csv}. */
    public GeneratedTable<R> as(Format other) {
        return new GeneratedTable<>(name + "_" + other, other, files, columns, rowsOfFile);
    }

    public String name() {
        return name;
    }

    public Format format() {
        return format;
    }

    public int files() {
        return files;
    }

    /** The SQL type of each column, in order. */
    public Map<String, String> columnTypes() {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column.name(), column.sqlType()));
        return types;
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
        IntStream.range(0, files)
                .parallel()
                .forEach(file -> write(folder.resolve("part-" + file + format.suffix()), rowsOfFile.apply(file)));
        Files.createFile(marker);
    }

    private void write(Path file, Iterable<R> rows) {
        try {
            switch (format) {
                case PARQUET -> ParquetFiles.write(file, columns, rows);
                case CSV -> TextFiles.writeCsv(file, columns, rows);
                case JSONL -> TextFiles.writeJsonLines(file, columns, rows);
                case TEXT -> TextFiles.writeLines(file, columns.get(0), rows);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + file, e);
        }
    }
}
