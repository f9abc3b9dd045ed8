package io.millrace.compression;

import static io.millrace.compression.Bytes.assertSame;
import static io.millrace.compression.Bytes.concat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.compress.SplittableCompressionCodec.READ_MODE;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every byte belongs to one split, or the read fails. */
class BlockOwnershipTest {
    private static final byte[] TEXT = Bytes.text(100_000);

    @ParameterizedTest
    @EnumSource
    void everySplitOfOurFilesGetsAShare(Format format) throws IOException {
        assertShared(format, format.compress(TEXT, 200_000));
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4"})
    void everySplitOfHadoopsFilesGetsAShare(Format format) throws IOException {
        assertShared(format, format.compressWithStock(TEXT, 256 << 10, 80));
        assertShared(format, format.compressWithStock(TEXT, 256 << 10, 700_000));
        assertShared(format, format.compressWithStock(TEXT, 256 << 10, TEXT.length));
        assertShared(format, format.compressWithStock(TEXT, 400 << 10, TEXT.length));
    }

    private static void assertShared(Format format, byte[] stored) throws IOException {
        List<byte[]> parts = Splits.each(format, stored, stored.length / 5 + 1);
        assertThat(parts).hasSize(5).allSatisfy(part -> assertThat(part.length).isGreaterThan(TEXT.length / 10));
        assertSame(concat(parts.toArray(byte[][]::new)), TEXT);
    }

    @ParameterizedTest
    @EnumSource
    void findingAStartReadsLittle(Format format) throws IOException {
        byte[] once = format.compress(TEXT, 200_000);
        Splits.MemoryFile file = new Splits.MemoryFile(concat(once, once, once, once));

        var split = format.codec().createInputStream(file, null, once.length + 1, 3L * once.length, READ_MODE.BYBLOCK);

        assertThat(split.getPos()).isLessThan(split.getAdjustedEnd());
        assertThat(file.bytesRead).isLessThan(512 << 10);
    }

    @ParameterizedTest
    @EnumSource
    void binaryDataIsSplitRightly(Format format) throws IOException {
        ByteBuffer smallInts = ByteBuffer.allocate(1 << 20);
        for (Random random = new Random(5); smallInts.hasRemaining(); ) {
            smallInts.putInt(random.nextInt(1 << random.nextInt(20)));
        }
        byte[] raw = concat(Bytes.noise(700_000), smallInts.array(), new byte[600_000]);
        assertSame(Splits.joined(format, format.compress(raw, 250_000), 37_123), raw);
    }

    /** Compressed noise does not compress again, so the inner blocks stand in the outer file as they are. */
    @ParameterizedTest
    @EnumSource
    void aPayloadOfValidBlocksIsNotTakenForBlocks(Format format) throws IOException {
        byte[] inner = format.compress(Bytes.noise(1_500_000), 20_000);
        byte[] raw = concat(inner, Bytes.noise(100));
        byte[] stored = format == Format.LZ4 ? asLz4Literals(raw, 250_000) : format.compress(raw, 250_000);

        String header = new String(inner, 0, 8, StandardCharsets.ISO_8859_1);
        Matcher innerHeaders =
                Pattern.compile(header, Pattern.LITERAL).matcher(new String(stored, StandardCharsets.ISO_8859_1));
        assertThat(innerHeaders.results().count()).isGreaterThan(50);
        assertSame(Splits.joined(format, stored, 23_456), raw);
    }

    /** LZ4's compressor would find the repeats in the inner headers. */
    private static byte[] asLz4Literals(byte[] raw, int blockBytes) {
        ByteBuffer stored = ByteBuffer.allocate(2 * raw.length);
        for (int from = 0; from < raw.length; from += blockBytes) {
            int length = Math.min(blockBytes, raw.length - from);
            stored.putInt(length).putInt(2 + (length - 15) / 255 + length).put((byte) 0xf0);
            for (int rest = length - 15; rest >= 0; rest -= 255) {
                stored.put((byte) Math.min(rest, 255));
            }
            stored.put(raw, from, length);
        }
        return Arrays.copyOf(stored.array(), stored.position());
    }

    /** Here the inner chain ends where an outer block does, and so runs on along the true chain. */
    @ParameterizedTest
    @EnumSource
    void aPayloadThatFoolsTheGuessFailsTheSplitBefore(Format format) throws IOException {
        byte[] before = Bytes.noise(40);
        byte[] inner = format.compress("a forged row\n".getBytes(UTF_8));
        byte[] after = Bytes.text(3);
        byte[] stored = concat(format.compress(before), holdingAtItsEnd(format, inner), format.compress(after));
        byte[] raw = format.decompress(stored);

        int refused = 0;
        for (int offset = 0; offset <= stored.length; offset++) {
            try {
                assertSame(Splits.cutAt(format, stored, offset), raw);
            } catch (IOException error) {
                assertThat(error).hasMessageContainingAll("cannot be split", "Read it in one task");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, stored.length / 2);
        assertSame(Splits.joined(format, stored, stored.length), raw);
    }

    private static byte[] holdingAtItsEnd(Format format, byte[] inner) throws IOException {
        return switch (format) {
            case SNAPPY, LZ4 -> {
                byte[] literalsHeader = format == Format.LZ4
                        ? new byte[] {(byte) 0xf0, (byte) (inner.length - 15)}
                        : new byte[] {(byte) inner.length, (byte) ((inner.length - 1) << 2)};
                ByteBuffer lengths = ByteBuffer.allocate(8).putInt(inner.length).putInt(inner.length + 2);
                yield concat(lengths.array(), literalsHeader, inner);
            }
            case ZSTD ->
                concat(
                        Bytes.hex("28b52ffd 20"),
                        new byte[] {(byte) inner.length, (byte) (inner.length << 3 | 1), (byte) (inner.length >> 5), 0},
                        inner);
            case BGZF -> {
                // A member ends in its trailer, so the inner file is left without one, for the outer's to serve.
                byte[] forged = Arrays.copyOf(inner, inner.length - 8);
                ByteBuffer member = ByteBuffer.allocate(31 + forged.length).order(ByteOrder.LITTLE_ENDIAN);
                member.put(inner, 0, 16).putShort((short) (member.capacity() - 1));
                member.put((byte) 1).putShort((short) forged.length).putShort((short) ~forged.length);
                java.util.zip.CRC32 crc = new java.util.zip.CRC32();
                crc.update(forged);
                yield member.put(forged)
                        .putInt((int) crc.getValue())
                        .putInt(forged.length)
                        .array();
            }
        };
    }

    @Test
    void aFloodOfFalseChainsIsRefusedRatherThanSearchedForEver() throws IOException {
        byte[] tinyFrames = Format.ZSTD.compress(new byte[12_000], 1);
        ByteBuffer skippable = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
        skippable.putInt(SkippableFrame.MAGIC).putInt(tinyFrames.length + 1);
        byte[] stored = concat(skippable.array(), tinyFrames, new byte[1], Format.ZSTD.compress(TEXT));

        assertThatThrownBy(() -> Splits.owned(Format.ZSTD, stored, 4, stored.length))
                .hasMessageContaining("cannot be split");
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4"})
    void theEmptyFilesOfOldAndNewHadoopDoNotEndAConcatenation(Format format) throws IOException {
        for (String empty : List.of("00000000", "00000000 00000001 00")) {
            for (int length : List.of(1, 2, 0x110, 0x210, 0x301)) {
                byte[] raw = Arrays.copyOf(TEXT, length);
                byte[] part = concat(Bytes.hex(empty), format.compress(raw));
                assertSame(Splits.joined(format, concat(part, part, Bytes.hex(empty)), 3), concat(raw, raw));
            }
        }
    }
}
