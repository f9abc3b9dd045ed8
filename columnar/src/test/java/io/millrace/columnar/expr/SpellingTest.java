package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpellingTest {
    @Test
    void doublesAreSpeltAsTheJdkSpellsThem() {
        Random random = new Random(1);
        for (int trial = 0; trial < 50_000; trial++) {
            checkAround(Math.scalb(1 + random.nextDouble(), random.nextInt(80) - 25));
            checkAround(-Math.scalb((double) random.nextInt(1 << random.nextInt(31) | 1), random.nextInt(60) - 40));
            checkAround(Double.parseDouble((random.nextLong() >> random.nextInt(64)) + "e-" + random.nextInt(25)));
        }
        for (int exponent = -30; exponent < 60; exponent++) {
            checkAround(Math.scalb(1.0, exponent));
            checkAround(Double.parseDouble("1e" + exponent));
        }
        List.of(-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_NORMAL).forEach(SpellingTest::checkAround);
    }

    @Test
    void digitsAreFilledUpToAnyWidth() {
        Random random = new Random(2);
        for (int trial = 0; trial < 20_000; trial++) {
            long value = switch (trial % 3) {
                case 0 -> random.nextLong() >> random.nextInt(64);
                case 1 -> Decimals.powerOfTen(random.nextInt(19)) - random.nextInt(2);
                default -> Long.MIN_VALUE >> random.nextInt(64);
            };
            int width = random.nextInt(30);
            String digits = BigInteger.valueOf(value).abs().toString();

            assertThat(written(out -> out.appendDigits(value, width)))
                    .isEqualTo("0".repeat(Math.max(0, width - digits.length())) + digits);
        }
    }

    @Test
    void datesAndTimesOfAnyYearAreSpeltAsInIso() {
        Random random = new Random(3);
        for (int trial = 0; trial < 5000; trial++) {
            long seconds = (random.nextLong() >> random.nextInt(10)) / Casts.MICROS_PER_SECOND;

            assertThat(written(out -> Spelling.dateAndTime(seconds * Casts.MICROS_PER_SECOND, 'T', out)) + "Z")
                    .isEqualTo(Instant.ofEpochSecond(seconds).toString());
        }
    }

    @Test
    void everyCharacterChangesCaseAsInAString() {
        IntStream.range(0, 0x20000)
                .filter(character -> Character.getType(character) != Character.SURROGATE)
                .mapToObj(character -> "é" + Character.toString(character))
                .forEach(text -> checkCase(text.getBytes(UTF_8)));
        checkCase("ΟΔΟΣ ΣΟΦΟΣ. İß 東京 😀 Ünd".getBytes(UTF_8));
        checkCase(new byte[] {'a', (byte) 0xC3, 'B', (byte) 0xFF, (byte) 0xE2});
    }

    private static void checkCase(byte[] bytes) {
        Text text = new Text(Values.column(DataType.BINARY, List.of(bytes)));
        String decoded = new String(bytes, UTF_8);
        assertThat(written(out -> CaseTable.UPPER.write(text, 0, out))).isEqualTo(decoded.toUpperCase(Locale.ROOT));
        assertThat(written(out -> CaseTable.LOWER.write(text, 0, out))).isEqualTo(decoded.toLowerCase(Locale.ROOT));
    }

    private static void checkAround(double middle) {
        for (double value : new double[] {Math.nextDown(middle), middle, Math.nextUp(middle)}) {
            assertThat(written(out -> DoubleSpelling.write(value, out))).isEqualTo(Double.toString(value));
        }
    }

    private static String written(Consumer<TextBuilder> writer) {
        TextBuilder out = new TextBuilder(1);
        writer.accept(out);
        out.endRow();
        return new Text(out.build(null)).string(0);
    }
}
