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
import java.util.stream.Stream;

/** A generated table: a folder of files, each a function of its number alone. */
public final class GeneratedTable {
    static final int FILES = 8;

    private final String name;
    private final Format format;
    private final int files;
    private final List<Declared> columns;
    private final Contents contents;
    private final IntFunction<String> folderOfFile;

    /** A column's type in Spark's SQL and in DuckDB's. */
    record Declared(String name, String sparkType, String duckDbType) {}

    @FunctionalInterface
    interface Contents {
        void write(Path file, int number, Format format) throws IOException;
    }

    GeneratedTable(String name, Format format, int files, List<Declared> columns, Contents contents) {
        this(name, format, files, columns, contents, file -> "");
    }

    private GeneratedTable(
            String name,
            Format format,
            int files,
            List<Declared> columns,
            Contents contents,
            IntFunction<String> folderOfFile) {
        this.name = name;
        this.format = format;
        this.files = files;
        this.columns = List.copyOf(columns);
        this.contents = contents;
        this.folderOfFile = folderOfFile;
    }

    static <R> GeneratedTable ofRows(
            String name, Format format, int files, List<TableColumn<R>> columns, IntFunction<Iterable<R>> rowsOfFile) {
        List<Declared> declared = columns.stream()
                .map(column -> new Declared(column.name(), column.sqlType(), column.sqlType()))
                .toList();
        return new GeneratedTable(name, format, files, declared, (file, number, wanted) -> {
            Iterable<R> rows = rowsOfFile.apply(number);
            switch (wanted) {
                case PARQUET -> ParquetFiles.write(file, columns, rows);
                case CSV -> TextFiles.writeCsv(file, columns, rows);
                case JSONL -> TextFiles.writeJsonLines(file, columns, rows);
                case TEXT -> TextFiles.writeLines(file, columns.get(0), rows);
                case ZSTD_PARQUET -> throw new IllegalArgumentException(name + " cannot be written with zstd");
            }
        });
    }

    /** A Parquet table whose values are functions of the row number. */
    static GeneratedTable numbered(String name, long rows, List<TableColumn<Long>> columns) {
        return numbered(name, rows, FILES, columns);
    }

    static GeneratedTable numbered(String name, long rows, int files, List<TableColumn<Long>> columns) {
        return ofRows(
                name,
                Format.PARQUET,
                files,
                columns,
                file -> () -> LongStream.range(rows * file / files, rows * (file + 1) / files)
                        .iterator());
    }

    /** The same rows in another format, under a name such as {@code orders_csv}. */
    public GeneratedTable as(Format other) {
        return new GeneratedTable(name + "_" + other, other, files, columns, contents, folderOfFile);
    }

    /** The same files in partition folders that count up from {@code column=0}. */
    public GeneratedTable partitioned(String column, int filesPerFolder) {
        List<Declared> all = Stream.concat(columns.stream(), Stream.of(new Declared(column, "int", "int")))
                .toList();
        return new GeneratedTable(
                name + "_by_" + column, format, files, all, contents, file -> column + "=" + file / filesPerFolder);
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

    /** DuckDB's type of each column, in order. */
    public Map<String, String> columnTypes() {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column.name(), column.duckDbType()));
        return types;
    }

    /** The columns for Spark, as in {@code a bigint, b date}. */
    public String schema() {
        return columns.stream()
                .map(column -> column.name() + " " + column.sparkType())
                .collect(Collectors.joining(", "));
    }

    public Path folderIn(Path parent) {
        return parent.resolve(name);
    }

    /** Writes the table's folder, unless an earlier call completed it, and returns it. */
    public Path generateIn(Path parent) throws IOException {
        Path folder = folderIn(parent);
        Path marker = folder.resolve("_SUCCESS");
        if (Files.exists(marker)) {
            return folder;
        }
        System.err.println("Generating " + folder);
        Files.createDirectories(folder);
        IntStream.range(0, files).parallel().forEach(file -> write(folder.resolve(folderOfFile.apply(file)), file));
        Files.createFile(marker);
        return folder;
    }

    private void write(Path folder, int number) {
        Path file = folder.resolve("part-" + number + format.suffix());
        try {
            Files.createDirectories(folder);
            contents.write(file, number, format);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + file, e);
        }
    }
}
