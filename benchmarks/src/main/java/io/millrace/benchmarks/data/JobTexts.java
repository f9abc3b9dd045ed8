package io.millrace.benchmarks.data;

import static io.millrace.benchmarks.data.TableColumn.string;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Text for MapReduce programs to read. The sizes here are those at full size. */
public final class JobTexts {
    private static final int PROSE_LINES = 6_170_000;
    private static final int UNIQUE_LINES = 2_000_000;
    private static final int UNIQUE_WORDS_PER_LINE = 10;
    private static final int SAMPLE_LINES = 1_000_000;
    private static final int NUMBER_PAIRS = 3_000_000;

    private JobTexts() {}

    /** 472 MB, in 74 million words from a vocabulary of 500,000. */
    public static GeneratedTable prose(Size size) {
        return lines("prose", size.of(PROSE_LINES), Words::line);
    }

    /** The first 77 MB of {@link #prose}. */
    public static GeneratedTable proseSample(Size size) {
        return lines("prose_sample", size.of(SAMPLE_LINES), Words::line);
    }

    /** 160 MB, in 20 million words that all differ. */
    public static GeneratedTable uniqueWords(Size size) {
        return lines(
                "unique_words",
                size.of(UNIQUE_LINES),
                line -> LongStream.range(0, UNIQUE_WORDS_PER_LINE)
                        .mapToObj(word -> Words.unique(line * UNIQUE_WORDS_PER_LINE + word))
                        .collect(Collectors.joining(" ")));
    }

    /** A million lines of a unique key, a tab and prose, in no order. */
    public static GeneratedTable keyedLines(Size size) {
        return lines("keyed", size.of(SAMPLE_LINES), line -> Words.unique(line) + '\t' + Words.line(line));
    }

    /** A million lines of an ascending key, a tab and prose. Files of the same number in both sides share their keys. */
    public static GeneratedTable joinSide(int side, Size size) {
        return lines(
                "join_side_" + side,
                size.of(SAMPLE_LINES),
                line -> (1_000_000_000 + line) + "\t" + Words.line(2 * line + side));
    }

    /** 3 million lines of two integers, the first from 100,000 values. */
    public static GeneratedTable numberPairs(Size size) {
        return lines("number_pairs", size.of(NUMBER_PAIRS), line -> {
            SplittableRandom random = Draw.PAIR.numbers(line);
            return random.nextInt(100_000) + " " + random.nextInt();
        });
    }

    private static GeneratedTable lines(String name, long count, Function<Long, String> line) {
        return GeneratedTable.numbered(name, count, List.of(string("line", line)))
                .as(Format.TEXT);
    }
}
