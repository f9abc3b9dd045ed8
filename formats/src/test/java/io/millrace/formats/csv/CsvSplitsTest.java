package io.millrace.formats.csv;

import static io.millrace.formats.text.TextFixture.options;
import static io.millrace.formats.text.TextFixture.scanAll;
import static io.millrace.formats.text.TextFixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.FileCodec;
import io.millrace.formats.FileTable;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.text.TextFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CsvSplitsTest {
    private static final String NASTY = "\uFEFFid,note,size\r\n1,\"a\n2,b,3\n4,c,5\nd\",6\r\n7,5\" pipe,8\"\n\n"
            + "9,\"\"\"\n10,\"\"x\"\",y\n\",\",\"\r11,\"\r\n\",\"\"\n12,\"\\\"q\\\", r\",\"Al\" Jr";
    private static final List<List<Object>> NASTY_ROWS = List.of(
            List.of(1L, "a\n2,b,3\n4,c,5\nd", "6"),
            List.of(7L, "5\" pipe", "8\""),
            List.of(9L, "\"\n10,\"x\",y\n", ","),
            List.of(11L, "\r\n", ""),
            List.of(12L, "\"q\", r", "\"Al\" Jr"));
    private static final ReadOptions SKIPPING = new ReadOptions(Map.of(), false, false, true);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(FileCodec.class)
    void readsTheExactRowsAtEverySplitSize(FileCodec codec) throws IOException {
        FileStatus file = write(folder, "a.csv", NASTY, codec, codec == FileCodec.BZIP2 ? 40 : 13);
        for (long size = 1; size <= file.getLen(); size += codec == FileCodec.NONE ? 1 : 1 + size / 2) {
            assertThat(new Driver(options()).read(List.of(file), size))
                    .as("splits of %d", size)
                    .isEqualTo(NASTY_ROWS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "ZSTD", "GZIP"})
    void ordinaryQuotingNeedsNoSecondRun(FileCodec codec) throws IOException {
        String text = "id,note,n\n"
                + IntStream.range(0, 2000)
                        .mapToObj(id -> id
                                + List.of(",\"two\nlines, \"\"quoted\"\"\n\nmore\",1\n", ",\"\",2\n", ",plain,3\n")
                                        .get(id % 3))
                        .collect(Collectors.joining());
        FileStatus file = write(folder, "a.csv", text, codec, 1000);
        Driver driver = new Driver(options());
        assertThat(driver.read(List.of(file), 333)).hasSize(2000);
        assertThat(driver.options.scansBounds()).isFalse();
    }

    @Test
    void randomTablesReadBackInAnyDialect() throws IOException {
        List<String> bits = List.of("\"", "\n", "\r", "\r\n", ",", "||", "|", "\t", "x", "é", " ", "\\", "1,2,3\n");
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            String delimiter = List.of(",", "\t", "||", "§").get(seed % 4);
            int width = 1 + random.nextInt(4);
            List<String> names = List.of("a", "b", "c", "d").subList(0, width);
            StringBuilder text = new StringBuilder(String.join(delimiter, names)).append('\n');
            List<List<Object>> rows = new ArrayList<>();
            for (int row = random.nextInt(12); row > 0; row--) {
                List<Object> values = new ArrayList<>();
                for (int column = 0; column < width; column++) {
                    String value = random.ints(random.nextInt(5), 0, bits.size())
                            .mapToObj(bits::get)
                            .collect(Collectors.joining());
                    boolean bare = !value.matches("(?s)[\" ].*|.*[\r\n,|\t].*") && random.nextBoolean();
                    text.append(column > 0 ? delimiter : "")
                            .append(bare ? value : '"' + value.replace("\"", "\"\"") + '"');
                    values.add(bare && value.isEmpty() ? null : value);
                }
                text.append(seed % 3 == 0 ? "\r\n" : "\n");
                rows.add(values);
            }
            FileStatus file = write(
                    folder.resolve("part-" + seed + ".csv"), text.toString().getBytes(UTF_8));
            for (int size : new int[] {3 + random.nextInt(9), 12 + random.nextInt(40)}) {
                assertThat(new Driver(options("delimiter", delimiter)).read(List.of(file), size))
                        .as("seed %d", seed)
                        .isEqualTo(rows);
            }
        }
    }

    @Test
    void garbageGivesTheSameRowsAndRejectsHoweverItIsSplit() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            String text = "a,b\n"
                    + new Random(seed)
                            .ints(80, 0, 10)
                            .mapToObj(at -> "\"\",,\n\n\rx\\ ".substring(at, at + 1))
                            .collect(Collectors.joining());
            List<FileStatus> files = List.of(write(folder.resolve(seed + ".csv"), text.getBytes(UTF_8)));
            ReadOptions options = SKIPPING.with(Map.of("delimiter", ",", "no-header", "false"));
            Driver whole = new Driver(options);
            Driver split = new Driver(options);
            assertThat(split.read(files, 2 + seed % 20)).as("seed %d", seed).isEqualTo(whole.read(files, 1000));
            assertThat(split.rejected).isEqualTo(whole.rejected);
        }
    }

    @Test
    void recordsCrossTheEndsOfBuffers() throws IOException {
        Random random = new Random(3);
        List<List<Object>> rows = new ArrayList<>();
        StringBuilder text = new StringBuilder("id,note\r\n");
        for (long id = 0; id < 3000; id++) {
            String note = "\"é\n".repeat(id == 1500 ? 600_000 : random.nextInt(300));
            rows.add(List.of(id, note));
            text.append(id).append(",\"").append(note.replace("\"", "\"\"")).append("\"\r\n");
        }
        List<FileStatus> files =
                List.of(write(folder.resolve("a.csv"), text.toString().getBytes(UTF_8)));
        assertThat(new Driver(options()).read(files, Long.MAX_VALUE).equals(rows))
                .isTrue();
        assertThat(new Driver(options()).read(files, 700_000).equals(rows)).isTrue();
    }

    @Test
    void aThousandTinyFilesMakeAFewSplits() throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (int n = 0; n < 1000; n++) {
            String text = List.of("", "id,v\n", "id,v", "id,v\n" + n + ",x\n", "V ,ID\r\ny," + n)
                    .get(n % 5);
            files.add(write(folder, n + ".csv", text, n % 3 == 0 ? FileCodec.GZIP : FileCodec.NONE, 4096));
        }
        Driver driver = new Driver(options());
        assertThat(driver.read(files, 8192))
                .isEqualTo(IntStream.range(0, 1000)
                        .filter(n -> n % 5 >= 3)
                        .mapToObj(n -> List.of((long) n, n % 5 == 3 ? "x" : "y"))
                        .toList());
        assertThat(scanAll(driver.table).splits(8192)).hasSizeBetween(2, 6);
        assertThat(TextFixture.rows(((FileTable) driver.table).only(List.of(0, 4))))
                .containsExactly(List.of(4L, "y"));
    }
}
