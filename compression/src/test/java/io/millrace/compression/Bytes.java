package io.millrace.compression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.apache.hadoop.io.compress.CompressionCodec;

/** Sample data, and whole streams in memory. */
final class Bytes {
    private Bytes() {}

    /** Numbered lines of uneven length, which compress about as well as a log. */
    static byte[] text(int lines) {
        Random random = new Random(lines);
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < lines; line++) {
            text.append(line);
            for (int words = random.nextInt(9); words > 0; words--) {
                text.append(" word").append(random.nextInt(500));
            }
            text.append('\n');
        }
        return text.toString().getBytes(UTF_8);
    }

    static byte[] noise(int length) {
        byte[] noise = new byte[length];
        new Random(length).nextBytes(noise);
        return noise;
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    static byte[] flip(byte[] bytes, int bit) {
        byte[] copy = bytes.clone();
        copy[bit / 8] ^= (byte) (1 << (bit % 8));
        return copy;
    }

    static byte[] compress(CompressionCodec codec, byte[] raw, int writeBytes) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        write(codec.createOutputStream(stored), raw, writeBytes);
        return stored.toByteArray();
    }

    static void write(OutputStream stream, byte[] raw, int writeBytes) throws IOException {
        try (stream) {
            for (int from = 0; from < raw.length; from += writeBytes) {
                stream.write(raw, from, Math.min(writeBytes, raw.length - from));
            }
        }
    }

    static byte[] decompress(CompressionCodec codec, byte[] stored) throws IOException {
        try (InputStream in = codec.createInputStream(new ByteArrayInputStream(stored))) {
            return in.readAllBytes();
        }
    }

    /** Compares without printing megabytes on a failure. */
    static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first difference of %d bytes from the expected %d", actual.length, expected.length)
                .isEqualTo(-1);
    }
}
