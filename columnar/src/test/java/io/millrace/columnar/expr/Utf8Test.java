package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Utf8Check;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    private static final byte[] EDGES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @Test
    void everyFourBytesAtTheEdgesOfTheRangesAreJudgedAsTheJdkJudgesThem() {
        int count = EDGES.length;
        for (int choice = 0; choice < count * count * count * count; choice++) {
            byte[] bytes = new byte[4];
            for (int at = 0, rest = choice; at < 4; at++, rest /= count) {
                bytes[at] = EDGES[rest % count];
            }
            ByteBuffer decoded = ByteBuffer.wrap(bytes);
            UTF_8.newDecoder().decode(decoded, CharBuffer.allocate(4), true);

            assertThat(Utf8Check.validUntil(bytes, 0, 4)).isEqualTo(decoded.position());
        }
    }

    @Test
    void countingByWordsAgreesWithWalkingEvenInMalformedText() {
        Random random = new Random(1);
        for (int trial = 0; trial < 5000; trial++) {
            byte[] bytes = new byte[3 + random.nextInt(40)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = EDGES[random.nextInt(EDGES.length)];
            }
            int from = random.nextInt(3);
            int to = bytes.length - random.nextInt(2);

            int characters = 0;
            for (int at = from; at < to; at = Utf8.next(bytes, at, to)) {
                assertThat(Utf8.skip(bytes, from, to, characters++)).isEqualTo(at);
            }
            assertThat(Utf8.skip(bytes, from, to, characters)).isEqualTo(to);
            assertThat(Utf8.count(bytes, from, to)).isEqualTo(characters);
        }
    }
}
