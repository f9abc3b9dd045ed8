package io.millrace.compression;

import static io.millrace.compression.Bytes.assertSame;
import static io.millrace.compression.Bytes.concat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.xerial.snappy.SnappyFramedInputStream;
import org.xerial.snappy.SnappyFramedOutputStream;

/** Others read what we write, and we read what they write. */
class OtherToolsTest {
    private static final byte[] RAW = concat(Bytes.text(20_000), Bytes.noise(600_000), Bytes.text(100));
    private static final byte[] SMALL = Bytes.text(5);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "BGZF"})
    void hadoopAndWeReadEachOther(Format format) throws IOException {
        for (byte[] raw : List.of(RAW, SMALL, new byte[0])) {
            assertSame(Bytes.decompress(format.stock(new Configuration()), format.compress(raw)), raw);
            assertSame(format.decompress(format.compressWithStock(raw, 256 << 10, 1000)), raw);
        }
    }

    @ParameterizedTest
    @CsvSource({"ZSTD, zstd -dc", "BGZF, gzip -dc", "BGZF, bgzip -dc"})
    void toolsReadOursWithoutComplaint(Format format, String command) throws Exception {
        for (byte[] raw : List.of(RAW, SMALL, new byte[0])) {
            assertSame(run(command, format.compress(raw, 300_000), format.suffix()), raw);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ZSTD, zstd -c",
        "ZSTD, zstd -c --no-content-size --no-check",
        "ZSTD, zstd -c --no-content-size --long=27",
        "ZSTD, pzstd -qc",
        "BGZF, gzip -c",
        "BGZF, bgzip -c",
        "LZ4, lz4 -c",
        "LZ4, lz4 -c -B4 -BD",
        "LZ4, lz4 -c -B5 -BD -BX --content-size -9",
        "LZ4, lz4 -c --no-frame-crc",
        "LZ4, lz4 -c -l"
    })
    void weReadTheirsAloneJoinedAndSplit(Format format, String command) throws Exception {
        byte[] theirs = run(command, RAW, "");
        byte[] small = run(command, SMALL, "");
        byte[] empty = run(command, new byte[0], "");

        assertSame(format.decompress(empty), new byte[0]);
        assertSame(Splits.joined(format, theirs, 100_000), RAW);
        assertSame(Splits.joined(format, concat(small, empty, theirs, small), 100_000), concat(SMALL, RAW, SMALL));
    }

    @ParameterizedTest
    @CsvSource({"ZSTD, zstd -c --no-content-size", "BGZF, gzip -c", "LZ4, lz4 -c"})
    void oneFileMayMixTheirFramingAndOurs(Format format, String command) throws Exception {
        assertMixes(format, run(command, SMALL, ""), run(command, RAW, ""));
    }

    @Test
    void framedSnappyIsReadWrittenAndMixed() throws IOException {
        assertMixes(Format.SNAPPY, framedSnappy(SMALL), framedSnappy(RAW));
        for (byte[] raw : List.of(RAW, new byte[0])) {
            byte[] ours = Bytes.compress(new FramedSnappyCodec(), raw, 1000);
            assertSame(new SnappyFramedInputStream(new ByteArrayInputStream(ours)).readAllBytes(), raw);
        }
    }

    private static void assertMixes(Format format, byte[] theirSmall, byte[] theirLarge) throws IOException {
        byte[] ours = format.compress(SMALL, 50);
        for (byte[] stored : List.of(concat(ours, theirSmall, ours), concat(theirSmall, ours, theirSmall))) {
            for (int offset = 0; offset <= stored.length; offset++) {
                assertSame(Splits.cutAt(format, stored, offset), concat(SMALL, SMALL, SMALL));
            }
        }
        byte[] large = format.compress(RAW, 100_000);
        assertSame(Splits.joined(format, concat(large, theirLarge, large), 150_000), concat(RAW, RAW, RAW));
    }

    @ParameterizedTest
    @CsvSource({
        "ZSTD, zstd -c, false",
        "BGZF, gzip -c, false",
        "LZ4, lz4 -c, false",
        "LZ4, lz4 -c -l, false",
        "BGZF, bgzip -c, true"
    })
    void contentDecidesWhetherAFileIsSplit(Format format, String command, boolean splittable) throws Exception {
        byte[] stored = run(command, RAW, "");
        Path file = Files.write(folder.resolve("theirs" + format.suffix()), stored);
        Configuration conf = new Configuration();
        FileStatus status = FileSystem.getLocal(conf).getFileStatus(new org.apache.hadoop.fs.Path(file.toUri()));

        assertThat(SplittableCodecs.isSplittable(status, conf)).isEqualTo(splittable);
        assertThat(Splits.owned(format, stored, 0, 10).length < RAW.length).isEqualTo(splittable);
    }

    @ParameterizedTest
    @EnumSource
    void aMagicNumberOutranksTheSuffix(Format named) throws IOException {
        assertSame(Splits.joined(named, Format.BGZF.compress(SMALL, 30), 20), SMALL);
        assertSame(Splits.joined(named, Format.ZSTD.compress(SMALL, 30), 20), SMALL);
        assertSame(named.decompress(framedSnappy(SMALL)), SMALL);
    }

    @Test
    void theSeekTableLocatesEveryFrame() throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Format.ZSTD.compress(RAW, 300_000)).order(ByteOrder.LITTLE_ENDIAN);
        int footer = file.limit() - 9;
        int table = footer - 8 * file.getInt(footer);
        assertThat(file.getInt(footer + 5)).isEqualTo(0x8F92EAB1);
        assertThat(file.getInt(table - 8)).isEqualTo(0x184D2A5E);

        ByteArrayOutputStream raw = new ByteArrayOutputStream();
        for (int entry = table; entry < footer; entry += 8) {
            byte[] frame = new byte[file.getInt(entry)];
            file.get(frame);
            raw.writeBytes(com.github.luben.zstd.Zstd.decompress(frame, file.getInt(entry + 4)));
        }
        assertSame(raw.toByteArray(), RAW);
        assertThat(file.position()).isEqualTo(table - 8);
    }

    private static byte[] framedSnappy(byte[] raw) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        Bytes.write(new SnappyFramedOutputStream(stored), raw, 1000);
        return stored.toByteArray();
    }

    /** What the command prints for a file of those bytes. */
    private byte[] run(String command, byte[] input, String suffix) throws Exception {
        List<String> words = new ArrayList<>(List.of(command.split(" ")));
        String tool = words.get(0);
        assumeTrue(
                Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, tool))),
                tool + " is not installed; .ci/run names its package");
        words.add(Files.write(folder.resolve("input" + suffix), input).toString());
        Path errors = folder.resolve("errors");
        Process process =
                new ProcessBuilder(words).redirectError(errors.toFile()).start();
        byte[] output = process.getInputStream().readAllBytes();
        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(Files.readString(errors)).doesNotContainIgnoringCase("warn").doesNotContain("[W::");
        return output;
    }
}
