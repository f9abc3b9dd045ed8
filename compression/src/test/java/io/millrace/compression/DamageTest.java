package io.millrace.compression;

import static io.millrace.compression.Bytes.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest {
    private static final byte[] RAW = Bytes.text(8);
    private static final int BLOCK_BYTES = RAW.length / 3 + 1;

    @TempDir
    java.nio.file.Path folder;

    /** Only BGZF has an end mark that all its writers write. The others cannot show a cut between blocks. */
    @ParameterizedTest
    @CsvSource({"SNAPPY,2", "LZ4,2", "ZSTD,3", "BGZF,0"})
    void aCutIsAnErrorUnlessItFallsBetweenBlocks(Format format, int cutsThatCannotShow) throws IOException {
        byte[] stored = format.compress(RAW, BLOCK_BYTES);
        int unnoticed = 0;
        for (int length = 1; length < stored.length; length++) {
            byte[] cut = Arrays.copyOf(stored, length);
            byte[] whole = readOrNull(() -> format.decompress(cut));
            if (whole != null) {
                unnoticed++;
                assertSame(whole, Arrays.copyOf(RAW, Math.min(RAW.length, unnoticed * BLOCK_BYTES)));
            }
            for (int offset = 1; offset < length; offset += 3) {
                int at = offset;
                assertThat(readOrNull(() -> Splits.cutAt(format, cut, at))).isEqualTo(whole);
            }
        }
        assertThat(unnoticed).isEqualTo(cutsThatCannotShow);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4"})
    void aCutBetweenTheChunksOfOneBlockIsAnErrorHoweverTheFileIsSplit(Format format) throws IOException {
        byte[] stored = format.compressWithStock(RAW, 100, RAW.length);
        int firstChunkEnd = 8 + ByteBuffer.wrap(stored).getInt(4);
        byte[] cut = Arrays.copyOf(
                stored, firstChunkEnd + 4 + ByteBuffer.wrap(stored).getInt(firstChunkEnd));

        for (int offset = 0; offset <= cut.length; offset++) {
            int at = offset;
            assertThatThrownBy(() -> Splits.cutAt(format, cut, at)).hasMessageContaining("cut short");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ZSTD", "BGZF"})
    void aFlippedBitNeverChangesChecksummedData(Format format) throws IOException {
        assertFlipsShow(format, format.compress(RAW, BLOCK_BYTES));
    }

    @Test
    void aFlippedBitNeverChangesTheDataOfStandardFrames() throws IOException {
        assertFlipsShow(Format.SNAPPY, Bytes.compress(new FramedSnappyCodec(), RAW, 10));
        assertFlipsShow(Format.LZ4, lz4Frame());
    }

    private static void assertFlipsShow(Format format, byte[] stored) throws IOException {
        int errors = 0;
        for (int bit = 0; bit < 8 * stored.length; bit++) {
            byte[] flipped = Bytes.flip(stored, bit);
            byte[] read = readOrNull(() -> Splits.joined(format, flipped, 50));
            if (read == null) {
                errors++;
            } else {
                assertThat(read).as("bit %d", bit).isEqualTo(RAW);
            }
        }
        assertThat(errors).isGreaterThan(4 * stored.length);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4"})
    void aFlippedBitInHadoopsLengthsIsAnError(Format format) throws IOException {
        byte[] stored = format.compress(RAW, BLOCK_BYTES);
        int secondBlock = 8 + ByteBuffer.wrap(stored).getInt(4);
        for (int bit = 8 * secondBlock; bit < 8 * (secondBlock + 8); bit++) {
            byte[] flipped = Bytes.flip(stored, bit);
            for (int offset = 0; offset < stored.length; offset += 5) {
                int at = offset;
                assertThat(readOrNull(() -> Splits.cutAt(format, flipped, at))).isNull();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theErrorNamesTheFileInAStockReader(Format format) throws IOException {
        byte[] stored = format.compress(RAW, BLOCK_BYTES);
        java.nio.file.Path file = folder.resolve("cut" + format.suffix());
        Files.write(file, Arrays.copyOf(stored, stored.length - 3));

        for (LineApi api : LineApi.values()) {
            assertThatThrownBy(() -> api.linesInSplitsOf(file, null, 40))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(file.toString(), "cut short");
        }
    }

    @Test
    void aCodecForAFileNamesItThroughAnyStreamAndKeepsFailing() throws IOException {
        InputStream in = SplittableCodecs.forFile(new Path("/logs/a.gz"), new Configuration(false))
                .orElseThrow()
                .createInputStream(new ByteArrayInputStream(RAW));

        assertThatThrownBy(in::read).hasMessageContainingAll("/logs/a.gz", "no gzip header");
        assertThatThrownBy(in::read).hasMessageContaining("/logs/a.gz");
    }

    @ParameterizedTest
    @CsvSource({
        "SNAPPY, 7fffffff 7fffffff 01 00 41",
        "SNAPPY, 7fffffff 00ffffff 01 00 41",
        "SNAPPY, 7fffffff 00000007 ffffffff07 00 41",
        "SNAPPY, 7fffffff 00000006 ffffff07 00 41",
        "SNAPPY, ff060000734e61507059 00 0b0000 00000000 ffffffff07 00 41",
        "LZ4, 7fffffff 7fffffff 10 41",
        "LZ4, 7fffffff 00000002 10 41",
        "LZ4, 04224d18 6070 73 ffffff7f 41",
        "LZ4, 502a4d18 ffffff7f 41",
        "ZSTD, 28b52ffd a0 ffffff7f 090000 41",
        "ZSTD, 28b52ffd a0 ffffff00 090000 41",
        "ZSTD, 28b52ffd 00 a8 090000 41",
        "BGZF, 1f8b0804 00000000 00ff 0600 4243 0200 1b00 0300 00000000 ffffff7f"
    })
    void aTinyFileThatDeclaresAHugeBlockFailsWithLittleMemory(Format format, String digits) throws IOException {
        byte[] stored = Bytes.hex(digits);
        assertThat(readOrNull(() -> format.decompress(stored))).isNull();

        long before = allocatedBytes();
        assertThat(readOrNull(() -> format.decompress(stored))).isNull();
        assertThat(allocatedBytes() - before).isLessThan(1 << 20);
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void mutatedFilesGiveDataOrOurErrorWithLittleMemory(Format format) throws IOException {
        List<byte[]> seeds = List.of(
                format.compress(RAW, 20),
                format.compress(new byte[5_000]),
                switch (format) {
                    case SNAPPY -> Bytes.compress(new FramedSnappyCodec(), RAW, 10);
                    case LZ4 -> lz4Frame();
                    case ZSTD -> streamedZstd();
                    case BGZF -> format.compressWithStock(RAW, 4096, 10);
                });
        for (byte[] seed : seeds) {
            format.decompress(seed);
        }
        Random random = new Random(3);
        for (int round = 0; round < 3_000; round++) {
            byte[] stored = mutate(Bytes.concat(seeds.get(random.nextInt(3)), seeds.get(random.nextInt(3))), random);
            int offset = random.nextInt(stored.length);

            long before = allocatedBytes();
            byte[] whole = readOrNull(() -> format.decompress(stored));
            byte[] split = readOrNull(() -> Splits.cutAt(format, stored, offset));

            assertThat(allocatedBytes() - before).as("round %d", round).isLessThan(8 << 20);
            if (split != null && whole != null) {
                assertSame(split, whole);
            }
        }
    }

    private static byte[] mutate(byte[] bytes, Random random) {
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(random.nextBoolean() ? 24 : bytes.length - 8);
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 2 -> Arrays.fill(bytes, at, at + 1 + random.nextInt(4), (byte) (random.nextBoolean() ? -1 : 0));
                default -> System.arraycopy(bytes, random.nextInt(bytes.length - 8), bytes, at, 8);
            }
        }
        return random.nextInt(4) == 0 ? Arrays.copyOf(bytes, 1 + random.nextInt(bytes.length)) : bytes;
    }

    private static byte[] lz4Frame() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        Bytes.write(
                new LZ4FrameOutputStream(
                        stored,
                        LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                        LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                        LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM),
                RAW,
                10);
        return stored.toByteArray();
    }

    private static byte[] streamedZstd() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        Bytes.write(new com.github.luben.zstd.ZstdOutputStream(stored), RAW, 10);
        return stored.toByteArray();
    }

    private interface Read {
        byte[] run() throws IOException;
    }

    /** Null after an error about the data. Any other failure fails the test. */
    private static byte[] readOrNull(Read read) throws IOException {
        try {
            return read.run();
        } catch (IOException error) {
            if (MillraceException.from(error).code().kind() != ErrorCode.Kind.DATA) {
                throw error;
            }
            return null;
        }
    }

    private static long allocatedBytes() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }
}
