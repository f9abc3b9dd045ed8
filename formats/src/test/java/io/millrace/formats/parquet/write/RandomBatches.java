package io.millrace.formats.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.DictionaryColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Batches of every flat type, in stretches that differ in nulls, repetition and column form. */
final class RandomBatches {
    static final List<DataType> TYPES = List.of(
            DataType.NULL,
            DataType.BOOLEAN,
            DataType.TINYINT,
            DataType.SMALLINT,
            DataType.INT,
            DataType.BIGINT,
            DataType.FLOAT,
            DataType.DOUBLE,
            DataType.decimal(9, 2),
            DataType.decimal(18, 0),
            DataType.decimal(19, 4),
            DataType.decimal(27, 27),
            DataType.decimal(38, 10),
            DataType.STRING,
            DataType.BINARY,
            DataType.DATE,
            DataType.TIMESTAMP,
            DataType.TIMESTAMP_NTZ);
    static final Schema SCHEMA = new Schema(IntStream.range(0, TYPES.size())
            .mapToObj(i -> new Field("c " + i, TYPES.get(i)))
            .toList());

    private static final List<String> LETTERS =
            List.of("a", "b", "\0", "\u007f", "é", "ÿ", "\ud7ff", "😀", "\udbff\udfff");
    private static final double[] DOUBLES = {
        0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
    };

    private final Random random;

    RandomBatches(long seed) {
        random = new Random(seed);
    }

    List<Batch> batches(int count) {
        List<Batch> batches = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int size = random.nextInt(4) == 0 ? random.nextInt(10) : random.nextInt(1200);
            batches.add(new Batch(
                    size, TYPES.stream().map(type -> column(type, size)).toList()));
        }
        return batches;
    }

    private Column column(DataType type, int size) {
        double nullShare = type.equals(DataType.NULL) ? 1 : new double[] {0, 0, 0, 0.02, 0.5, 1}[random.nextInt(6)];
        int distinct = new int[] {1, 3, 40, 1000}[random.nextInt(4)];
        Column pool = Values.column(
                type, Stream.generate(() -> value(type)).limit(distinct).toList());
        int[] picks = new int[size + 5];
        boolean[] nulls = new boolean[size + 5];
        double repeatShare = random.nextBoolean() ? 0 : 0.9;
        for (int row = 0; row < size; row++) {
            picks[row] = row > 0 && random.nextDouble() < repeatShare ? picks[row - 1] : random.nextInt(distinct);
            nulls[row] = random.nextDouble() < nullShare;
        }
        boolean[] flags = nullShare == 0 && random.nextBoolean() ? null : nulls;
        return pool instanceof BytesColumn entries && random.nextBoolean()
                ? new DictionaryColumn(size, picks, entries, flags)
                : pool.gather(picks, 0, size).withNulls(flags);
    }

    private Object value(DataType type) {
        return switch (type.kind()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> integer(8);
            case SMALLINT -> integer(16);
            case INT -> integer(32);
            case BIGINT -> integer(64);
            case FLOAT, DOUBLE -> floating();
            case DECIMAL -> decimal(type);
            case DATE -> LocalDate.ofEpochDay(integer(19));
            case TIMESTAMP, TIMESTAMP_NTZ ->
                LocalDateTime.ofEpochSecond(integer(35), 1000 * random.nextInt(1_000_000), ZoneOffset.UTC);
            case STRING -> text();
            default -> random.nextBoolean() ? text().getBytes(UTF_8) : new byte[] {(byte) random.nextInt(), -1};
        };
    }

    private long integer(int bits) {
        long wide = random.nextInt(20) > 0 ? random.nextLong() : random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
        return wide >> (64 - bits);
    }

    private double floating() {
        if (random.nextInt(5000) == 0) {
            return Double.NaN;
        }
        return random.nextInt(10) == 0 ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian();
    }

    private BigDecimal decimal(DataType type) {
        BigInteger limit = BigInteger.TEN.pow(random.nextBoolean() ? type.precision() : 5);
        BigInteger digits =
                random.nextInt(20) == 0 ? limit.subtract(BigInteger.ONE) : new BigInteger(130, random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
    }

    private String text() {
        StringBuilder text = new StringBuilder("shared prefix ".repeat(random.nextInt(3) * 2));
        for (int letters = random.nextInt(12); letters > 0; letters--) {
            text.append(LETTERS.get(random.nextInt(LETTERS.size())));
        }
        return text.toString();
    }
}
