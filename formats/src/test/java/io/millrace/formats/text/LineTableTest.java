package io.millrace.formats.text;

import static io.millrace.formats.text.TextFixture.CONF;
import static io.millrace.formats.text.TextFixture.options;
import static io.millrace.formats.text.TextFixture.rows;
import static io.millrace.formats.text.TextFixture.scanAll;
import static io.millrace.formats.text.TextFixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.FileCodec;
import io.millrace.formats.ReadLog;
import io.millrace.formats.Scan;
import io.millrace.formats.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineTableTest {
    @TempDir
    Path folder;

    private static Table text(FileStatus file, String... options) throws IOException {
        return LineTable.openPlain(CONF, "text", List.of(file), options(options));
    }

    private static List<Object> lines(Table table, long splitBytes) throws IOException {
        return rows(table, splitBytes, ReadLog.STRICT).stream()
                .map(row -> row.get(0))
                .toList();
    }

    @Test
    void splitsACompressedFileThatWasReplacedAfterHadoopWroteIt() throws IOException {
        Path file = folder.resolve("a.txt.gz");
        FileSystem.getLocal(CONF)
                .create(new org.apache.hadoop.fs.Path(file.toUri()))
                .close();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = TextCodecs.wrap(bytes, FileCodec.GZIP, CONF)) {
            out.write("one\ntwo\n".getBytes(UTF_8));
        }
        assertThat(lines(text(write(file, bytes.toByteArray())), 10)).containsExactly("one", "two");
    }

    @Test
    void readsEachLineOnceWithItsPositionAtEverySplitSize() throws IOException {
        FileStatus file = write(folder.resolve("a.txt"), "\uFEFFone\r\n\r\ntwo\rthrée\n\n\rlast".getBytes(UTF_8));
        Table table = LineTable.open(CONF, "a", List.of(file), options());
        for (int size = 1; size <= file.getLen(); size++) {
            List<List<Object>> rows = rows(table, size, ReadLog.STRICT);
            assertThat(rows)
                    .extracting(row -> row.get(0) + "@" + row.get(2))
                    .containsExactly("one@3", "@8", "two@10", "thrée@14", "@21", "@22", "last@23");
            assertThat(rows).allMatch(row -> row.get(1).equals(file.getPath().toString()));
        }
    }

    @ParameterizedTest
    @EnumSource(FileCodec.class)
    void splitsCompressedTextExactly(FileCodec codec) throws IOException {
        Random random = new Random(1);
        List<String> lines = IntStream.range(0, 24)
                .mapToObj(line -> line + "x".repeat(line == 9 ? 150 : random.nextInt(9)))
                .toList();
        String text = lines.stream()
                .map(line -> line + List.of("\n", "\r\n", "\r").get(random.nextInt(3)))
                .collect(Collectors.joining());
        FileStatus file = write(folder, "a.txt", text, codec, codec == FileCodec.BZIP2 ? 100 : 23);
        assertThat(scanAll(text(file)).splits(file.getLen() / 4).size()).isGreaterThan(3);
        for (long size = 1; size <= file.getLen(); size += 1 + size / 3) {
            assertThat(lines(text(file), size)).as("splits of %d", size).isEqualTo(lines);
        }
    }

    @Test
    void readsLinesLongerThanTheBufferUpToTheLimit() throws IOException {
        String longLine = "x".repeat(3 << 20);
        FileStatus file = write(folder.resolve("a.txt"), ("a\n" + longLine + "\r\nb").getBytes(UTF_8));
        assertThat(lines(text(file), 1 << 19).equals(List.of("a", longLine, "b")))
                .isTrue();
        FileStatus endless =
                write(folder, "b.txt", "a\n" + "x".repeat(TextWindow.MAX_RECORD_BYTES + 1), FileCodec.LZ4, 1 << 20);
        assertThatThrownBy(() -> rows(text(endless))).hasMessageContainingAll("b.txt.lz4 at byte 2", "32.0 MiB");
    }

    @Test
    void badBytesAreARejectedRecord() throws IOException {
        FileStatus file = write(folder.resolve("a.txt"), "ok\ncafé\nend".getBytes(StandardCharsets.ISO_8859_1));
        assertThatThrownBy(() -> rows(text(file)))
                .hasMessageContainingAll("a.txt at byte 3", "from byte 6", "--encoding");
        List<ReadLog.BadRecord> rejected = new ArrayList<>();
        assertThat(rows(text(file), 4, rejected::add)).containsExactly(List.of("ok"), List.of("end"));
        assertThat(rejected).hasSize(1);
        assertThatThrownBy(() -> rows(text(file, "encoding", "US-ASCII"))).hasMessageContaining("a.txt at byte 6");
        assertThatThrownBy(() -> text(file, "encoding", "klingon")).hasMessageContaining("INVALID_OPTION");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "GB18030", "UTF-32"})
    void decodesOtherEncodings(String encoding) throws IOException {
        List<String> lines =
                IntStream.range(0, 9000).mapToObj(line -> line + " é来😀").toList();
        FileStatus file =
                write(folder.resolve("a.txt"), String.join("\n", lines).getBytes(Charset.forName(encoding)));
        assertThat(lines(text(file, "encoding", encoding), 1000)).isEqualTo(lines);
    }

    @Test
    void namesADamagedOrChangedFile() throws IOException {
        write(folder, "a.txt", "some line\n".repeat(1000), FileCodec.GZIP, 4096);
        byte[] whole = Files.readAllBytes(folder.resolve("a.txt.gz"));
        FileStatus cut = write(folder.resolve("cut.txt.gz"), Arrays.copyOf(whole, 40));
        assertThatThrownBy(() -> rows(text(cut))).hasMessageContainingAll("CORRUPT_FILE", "cut.txt.gz");
        Table planned = text(write(folder.resolve("b.txt"), new byte[] {'a'}));
        Files.writeString(folder.resolve("b.txt"), "longer");
        assertThatThrownBy(() -> rows(planned)).hasMessageContaining("changed after the job was planned");
    }

    @Test
    void saysHowToMendALargeFileThatCannotBeSplit() throws IOException {
        Path path = folder.resolve("big.txt.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(path), 1 << 16) {
            {
                def.setLevel(Deflater.NO_COMPRESSION);
            }
        }) {
            out.write("0123456\n".repeat(33 << 17).getBytes(UTF_8));
        }
        Scan scan = scanAll(text(TextFixture.status(path)));
        assertThat(scan.splits(1 << 20)).hasSize(1);
        assertThat(scan.describe()).contains("cannot be split", "millrace convert 'file:" + path + "' -o");
        assertThat(scan.rows()).isBetween(28L << 17, 38L << 17);
    }

    @Test
    void samplesEvenlyAndEstimatesTheSize() throws IOException {
        String text =
                IntStream.range(100_000, 300_000).mapToObj(line -> line + "\n").collect(Collectors.joining());
        Scan scan = scanAll(text(write(folder.resolve("a.txt"), text.getBytes(UTF_8))));
        List<String> sampled = scan.sample(1000).stream()
                .flatMap(batch -> Values.rows(List.of(DataType.STRING), batch).stream())
                .map(row -> (String) row.get(0))
                .toList();
        assertThat(sampled).hasSizeBetween(1000, 1100).doesNotHaveDuplicates().allMatch(line -> line.length() == 6);
        assertThat(sampled.stream().filter(line -> line.startsWith("2")).count())
                .isBetween(450L, 600L);
        assertThat(scan.rows()).isBetween(195_000L, 205_000L);
        assertThat(scan.decodedBytes(0)).isBetween(1_900_000L, 2_100_000L);
        assertThat(scan.sample(200_000).stream().mapToInt(Batch::size).sum()).isEqualTo(200_000);
    }
}
