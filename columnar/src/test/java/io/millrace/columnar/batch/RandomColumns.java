package io.millrace.columnar.batch;

import io.millrace.columnar.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded columns with nulls, extreme values and every physical form. */
public final class RandomColumns {
    public static final List<DataType> TYPES = List.of(
            DataType.BOOLEAN, DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.decimal(38, 2), DataType.STRING);

    private RandomColumns() {}

    public static List<DataType> types(Random random) {
        return random.ints(1 + random.nextInt(3), 0, TYPES.size())
                .mapToObj(TYPES::get)
                .toList();
    }

    /** {@code spread} bounds the number of ordinary values in each column. */
    public static Batch batch(Random random, List<DataType> types, int rows, int spread) {
        return new Batch(
                rows,
                types.stream().map(type -> column(random, type, rows, spread)).toList());
    }

    private static Column column(Random random, DataType type, int rows, int spread) {
        boolean coded = type.isBytes() && random.nextBoolean();
        boolean extremes = random.nextInt(3) == 0;
        int count = coded ? 1 + random.nextInt(40) : rows;
        Column values = Values.column(
                type,
                IntStream.range(0, count)
                        .mapToObj(row -> value(random, type, spread, extremes && random.nextInt(9) == 0))
                        .toList());
        Column column = coded
                ? new DictionaryColumn(rows, random.ints(rows, 0, count).toArray(), (BytesColumn) values, null)
                : values;
        if (random.nextBoolean()) {
            return column;
        }
        boolean[] nulls = new boolean[rows];
        for (int row = 0; row < rows; row++) {
            nulls[row] = random.nextInt(5) == 0;
        }
        return column.withNulls(nulls);
    }

    private static Object value(Random random, DataType type, int spread, boolean extreme) {
        int small = random.nextInt(spread) - spread / 2;
        int pick = random.nextInt(4);
        return switch (type.kind()) {
            case BOOLEAN -> small % 2 == 0;
            case INT -> extreme ? Integer.MIN_VALUE + pick : small;
            case BIGINT -> extreme ? Long.MAX_VALUE - 1 + pick : small;
            case DOUBLE ->
                extreme ? new double[] {-0.0, 0.0, Double.NaN, Double.longBitsToDouble(-1)}[pick] : small / 4.0;
            case DECIMAL ->
                extreme ? new BigDecimal(BigInteger.valueOf(pick - 2L).shiftLeft(64), 2) : BigDecimal.valueOf(small, 2);
            default -> extreme ? "\0".repeat(pick) : "é".repeat(Math.floorMod(small, 12)) + small;
        };
    }
}
