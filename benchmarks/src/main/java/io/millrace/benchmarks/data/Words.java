package io.millrace.benchmarks.data;

import java.util.List;
import java.util.SplittableRandom;

/** Made-up names and prose. */
final class Words {
    private static final List<String> SYLLABLES = List.of(
            "al", "an", "ber", "ca", "dan", "del", "do", "el", "en", "fa", "gar", "ha", "in", "jo", "ka", "kin", "la",
            "li", "lo", "ma", "mer", "mi", "na", "no", "or", "pe", "ra", "ri", "sa", "son", "ta", "vi");
    private static final int VOCABULARY = 500_000;
    private static final double LOG_VOCABULARY = StrictMath.log(VOCABULARY);

    private Words() {}

    /** A given name of two syllables and a family name of three. */
    static String name(long person) {
        StringBuilder name = new StringBuilder();
        for (int position = 0; position < 5; position++) {
            if (position == 2) {
                name.append(' ');
            }
            name.append(Draw.NAME.among(SYLLABLES, person * 5 + position));
        }
        return name.toString();
    }

    /** Seven letters, in no order, that differ for every number below 2³². */
    static String unique(long number) {
        // Each step can be undone, so no two numbers meet.
        int mixed = (int) number * 0x9E3779B1;
        mixed = (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
        long rest = Integer.toUnsignedLong(mixed ^ (mixed >>> 13));
        char[] letters = new char[7];
        for (int position = 0; position < letters.length; position++) {
            letters[position] = (char) ('a' + rest % 26);
            rest /= 26;
        }
        return new String(letters);
    }

    /** 8 to 16 words. As in English, a word's frequency is inverse to its rank, and the frequent ones are short. */
    static String line(long number) {
        SplittableRandom random = Draw.WORDS.numbers(number);
        StringBuilder line = new StringBuilder(128);
        for (int words = random.nextInt(8, 17); words > 0; words--) {
            int rank = (int) StrictMath.exp(random.nextDouble() * LOG_VOCABULARY);
            for (int rest = rank; rest > 0; rest = (rest - 1) / SYLLABLES.size()) {
                line.append(SYLLABLES.get((rest - 1) % SYLLABLES.size()));
            }
            line.append(' ');
        }
        return line.substring(0, line.length() - 1);
    }
}
