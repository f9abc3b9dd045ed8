package io.millrace.compression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each line comes once from Hadoop's line readers, wherever a file is split. */
class LineSplitsTest {
    private static final List<String> LINES = List.of("1", "two", "", "line 4", "5<", "six");
    private static final List<String> ENDINGS = List.of("\n", "\r", "\r\n", "<é>");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void threeBlocksSplitAtEveryOffset(Format format) throws IOException {
        for (String ending : ENDINGS) {
            byte[] raw = join(LINES, ending);
            assertEveryOffset(format, format.compress(raw, raw.length / 3 + 1), ending, LINES);
        }
    }

    /** Blocks end at every place in every line ending, and every block is a split of its own. */
    @ParameterizedTest
    @EnumSource
    void blocksOfEverySmallSize(Format format) throws IOException {
        for (String ending : ENDINGS) {
            for (int blockBytes = 1; blockBytes <= 9; blockBytes++) {
                Path file = write(format, format.compress(join(LINES, ending), blockBytes));
                for (LineApi api : LineApi.values()) {
                    assertThat(api.linesInSplitsOf(file, delimiter(ending), format == Format.BGZF ? 29 : 10))
                            .as("%s, blocks of %d, %s", api, blockBytes, Arrays.toString(ending.getBytes(UTF_8)))
                            .isEqualTo(LINES);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void linesThatEndWithTheirBlocks(Format format) throws IOException {
        List<String> lines = List.of("1st", "2nd", "3rd");
        assertEveryOffset(format, format.compress(join(lines, "\n"), 4), "\n", lines);
    }

    @ParameterizedTest
    @EnumSource
    void aLineLongerThanSeveralBlocksAndALastLineWithNoEnding(Format format) throws IOException {
        List<String> lines = List.of("a", "the quick brown fox jumps", "z");
        assertEveryOffset(format, format.compress(String.join("\n", lines).getBytes(UTF_8), 7), "\n", lines);
    }

    @ParameterizedTest
    @EnumSource
    void filesJoinedWithCatAndEmptyOnesAmongThem(Format format) throws IOException {
        byte[] empty = format.compress(new byte[0]);
        byte[] stored = Bytes.concat(
                empty,
                format.compress(join(LINES.subList(0, 3), "\n"), 5),
                empty,
                format.compress(join(LINES.subList(3, 6), "\n"), 9));
        assertEveryOffset(format, stored, "\n", LINES);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4"})
    @Tag("slow")
    void whatHadoopWroteInSmallWritesOrInOneLargeWrite(Format format) throws IOException {
        byte[] raw = Bytes.text(9);
        List<String> lines = new String(raw, UTF_8).lines().toList();
        for (int writeBytes : List.of(5, raw.length)) {
            assertEveryOffset(format, format.compressWithStock(raw, 100, writeBytes), "\n", lines);
        }
    }

    private void assertEveryOffset(Format format, byte[] stored, String ending, List<String> expected)
            throws IOException {
        Path file = write(format, stored);
        for (LineApi api : LineApi.values()) {
            for (int offset = 0; offset <= stored.length; offset++) {
                assertThat(api.lines(file, delimiter(ending), 0, offset, stored.length))
                        .as("%s, cut at %d", api, offset)
                        .isEqualTo(expected);
            }
        }
        assertThat(LineApi.MAPREDUCE.linesInSplitsOf(file, delimiter(ending), 1))
                .isEqualTo(expected);
    }

    private Path write(Format format, byte[] stored) throws IOException {
        return Files.write(folder.resolve("lines" + format.suffix()), stored);
    }

    private static byte[] join(List<String> lines, String ending) {
        return (String.join(ending, lines) + ending).getBytes(UTF_8);
    }

    private static byte[] delimiter(String ending) {
        return ending.isBlank() ? null : ending.getBytes(UTF_8);
    }
}
