package io.millrace.benchmarks.data;

import java.util.List;
import java.util.SplittableRandom;

/** One independent stream of pseudo-random numbers. The place of a constant is its seed, so new ones go last. */
enum Draw {
    HOT,
    CUSTOMER,
    AMOUNT,
    QUANTITY,
    DISCOUNT,
    TAX,
    SALE_DATE,
    STORE,
    CHANNEL,
    NAME,
    REGION,
    SEGMENT,
    TIER,
    SIGNUP_DATE,
    BIRTH_YEAR,
    CREDIT_LIMIT,
    POSTCODE,
    WORDS,
    PAIR;

    SplittableRandom numbers(long row) {
        return new SplittableRandom(((long) ordinal() << 40) + row);
    }

    int below(int bound, long row) {
        return numbers(row).nextInt(bound);
    }

    String among(List<String> choices, long row) {
        return choices.get(below(choices.size(), row));
    }
}
