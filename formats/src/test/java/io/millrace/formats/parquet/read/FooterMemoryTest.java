package io.millrace.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.expr.Expr;
import io.millrace.formats.FileVersion;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.formats.Table;
import io.millrace.formats.Tables;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterMemoryTest {
    private static final int COLUMNS = 16;

    @TempDir
    Path folder;

    private static Table open(Object path, String footerMemory) throws IOException {
        Configuration conf = new Configuration();
        conf.set("millrace.parquet.footer-memory", footerMemory);
        return Tables.open(conf, List.of(path.toString()), ReadOptions.INFERRED);
    }

    @Test
    void fortyThousandRowGroupsArePlannedInASmallHeap() throws Exception {
        Path file = ParquetJava.write(
                folder.resolve("file"),
                IntStream.range(0, COLUMNS)
                        .mapToObj(column -> "required int64 c" + column + ";")
                        .collect(Collectors.joining()),
                writer -> writer.withRowGroupRowCountLimit(1).withDictionaryEncoding(false),
                100,
                row -> Collections.nCopies(COLUMNS, (long) row));
        Path table = Files.createDirectory(folder.resolve("table"));
        for (int link = 0; link < 400; link++) {
            Files.createLink(table.resolve(link + ".parquet"), file);
        }
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        Path errors = folder.resolve("errors");

        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Planner.class.getName(),
                        table.toString())
                .redirectError(errors.toFile())
                .start();

        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(process.inputReader().lines()).containsExactly("40000 rows", "100 splits", "3 at the least");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void filesOfAlternatingWritersShareTheirSchemas() {
        Footers footers = new Footers(new Configuration());
        FileVersion file = new FileVersion(new org.apache.hadoop.fs.Path("/f"), 0, 0);
        List<SchemaElement> elements =
                List.of(new SchemaElement("root").setNum_children(1), new SchemaElement("id").setType(Type.INT64));

        List<FileSchema> schemas = IntStream.range(0, 6)
                .mapToObj(number -> footers.schema(file, elements, new Writer(number % 2 == 0, false, true)))
                .toList();

        assertThat(schemas.stream().distinct()).hasSize(2);
        assertThat(footers.schemaNodes()).isEqualTo(4);
    }

    @Test
    void footersOnDiskGiveTheSamePlanAndRows() throws Exception {
        for (int file = 0; file < 3; file++) {
            long first = 1000L * file;
            ParquetJava.write(
                    folder.resolve(file + ".parquet"),
                    "required int64 id; required int64 page;",
                    writer -> writer.withPageRowCountLimit(100).withRowGroupRowCountLimit(300),
                    1000,
                    row -> List.of(first + row, row / 100L % 4));
        }
        Table held = open(folder, "1m");
        Expr filter = Scans.compare(Scans.column(held, "page"), "<", 2L);
        Scan expected = held.scan(List.of(0), filter);

        Scan scan = open(folder, "0").scan(List.of(0), filter);

        assertThat(scan.describe()).isEqualTo(expected.describe());
        assertThat(Scans.ids(scan.sample(50))).isEqualTo(Scans.ids(expected.sample(50)));
        List<Split> splits = scan.splits(scan.storedBytes() / 7);
        assertThat(splits).hasSize(7);
        assertThat(Scans.ids(Scans.batches(splits)))
                .isEqualTo(LongStream.range(0, 3000)
                        .filter(id -> id % 1000 / 100 % 4 < 2)
                        .toArray());
    }

    @Test
    void aTableOverItsBudgetReadsAcrossItsNarrowestGaps() throws Exception {
        int rows = 1000;
        Path file = ParquetJava.write(
                folder.resolve("file.parquet"),
                "required int64 id; required int64 mark;",
                writer -> writer.withPageRowCountLimit(1)
                        .withMinRowCountForPageSizeCheck(1)
                        .withDictionaryEncoding(false),
                rows,
                row -> List.of((long) row, row % 2 == 0 && (row < 400 || row >= 600) ? 1L : 0L));
        Table table = open(file, "0");
        Expr filter = Scans.compare(Scans.column(table, "mark"), ">", 0L);

        long[] read = Scans.ids(Scans.batches(table.scan(List.of(0), filter)));

        assertThat(open(file, "1m").scan(List.of(0), filter).rows()).isEqualTo(400);
        assertThat(Arrays.stream(read).boxed())
                .isEqualTo(LongStream.concat(LongStream.range(0, 399), LongStream.range(600, 999))
                        .boxed()
                        .toList());
    }

    /** Does with a table what a driver does. */
    static final class Planner {
        private Planner() {}

        public static void main(String[] args) throws IOException {
            Scan scan = Scans.all(open(args[0], "1m"));
            scan.sample(10);
            List<Split> splits = scan.splits(scan.storedBytes() / 100);
            for (Split split : splits) {
                new ObjectOutputStream(OutputStream.nullOutputStream()).writeObject(split);
            }
            System.out.println(scan.rows() + " rows");
            System.out.println(splits.size() + " splits");
            System.out.println(scan.splits(Long.MAX_VALUE).size() + " at the least");
        }
    }
}
