package io.millrace.formats.parquet.read;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A file of every flat layout, with awkward values that cluster, repeat, turn distinct, and go null in bursts. */
final class AllTypes {
    private static final String FIELDS = """
            required int64 id; optional boolean flag; optional int32 tiny (INTEGER(8,true)); optional int32 int;
            optional int32 uint (INTEGER(32,false)); optional int64 long; optional int64 ulong (INTEGER(64,false));
            optional float float; optional double double; optional int32 d9 (DECIMAL(9,2));
            optional int64 d18 (DECIMAL(18,2)); optional fixed_len_byte_array(3) d6 (DECIMAL(6,2));
            optional fixed_len_byte_array(16) d38 (DECIMAL(38,2)); optional binary d30 (DECIMAL(30,2));
            optional binary text (STRING); optional binary blob; optional fixed_len_byte_array(5) fixed;
            optional int32 day (DATE); optional int64 millis (TIMESTAMP(MILLIS,true));
            optional int64 micros (TIMESTAMP(MICROS,false)); optional int96 legacy; required binary tag (STRING);
            """;
    private static final double[] DOUBLES = {
        Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -1.5, 1e-40, 7
    };
    private static final long[] LONGS = {0, -1, 1, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE
    };
    private static final String[] TEXTS = {"", "a", "é", "\uFFFD", "😀", "z".repeat(90), "z".repeat(90) + "é", "\u007F"
    };

    private AllTypes() {}

    static Path write(Path file, int rows, ParquetJava.Options options) throws IOException {
        Random random = new Random(rows);
        return ParquetJava.write(file, FIELDS, options, rows, row -> row(row, rows, random));
    }

    private static List<Object> row(int row, int rows, Random random) {
        boolean distinct = row > rows / 2;
        int choice = row / 60 + random.nextInt(row / 300 % 2 + 1);
        long number = distinct ? random.nextLong() >> random.nextInt(64) : LONGS[choice % LONGS.length];
        double real = distinct ? (double) number : DOUBLES[choice % DOUBLES.length];
        String text = TEXTS[choice % TEXTS.length] + (distinct ? Long.toString(number) : "");
        BigInteger wide = BigInteger.valueOf(number).multiply(BigInteger.valueOf(99_999_999_999L));
        byte[] int96 = ByteBuffer.allocate(12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(Math.floorMod(number, 86_400_000_000L) * 1000)
                .putInt(2_440_588 + (int) (number % 20_000))
                .array();
        List<Object> values = new ArrayList<>(List.of(
                (long) row,
                number < 0,
                (int) (byte) number,
                (int) number,
                (int) number,
                number,
                number,
                (float) real,
                real,
                (int) (number % 1_000_000_000),
                number / 10,
                fixed(BigInteger.valueOf(number % 1_000_000), 3),
                fixed(wide.shiftLeft(20), 16),
                wide.toByteArray(),
                text,
                BigInteger.valueOf(number).toByteArray(),
                fixed(BigInteger.valueOf(number >> 24), 5),
                (int) (number % 100_000),
                number % 4_000_000_000_000L,
                number % 4_000_000_000_000_000L,
                int96,
                "t" + row / 500));
        for (int column = 1; column < values.size() - 1; column++) {
            int phase = (row / 130 + column) % 9;
            if (phase == 0 || (phase == 2 && random.nextInt(3) == 0)) {
                values.set(column, null);
            }
        }
        return values;
    }

    private static byte[] fixed(BigInteger value, int width) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[i] = value.shiftRight(8 * (width - 1 - i)).byteValue();
        }
        return bytes;
    }
}
