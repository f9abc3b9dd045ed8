package io.millrace.benchmarks.data;

import static io.millrace.benchmarks.data.TableColumn.bigint;
import static io.millrace.benchmarks.data.TableColumn.date;
import static io.millrace.benchmarks.data.TableColumn.integer;
import static io.millrace.benchmarks.data.TableColumn.money;
import static io.millrace.benchmarks.data.TableColumn.string;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Facts and the customers they refer to by {@code k}. Every fact has exactly one customer, and 80% of the facts have
 * the same one. Keys are sparse and unordered on both sides, and the hot rows lie all over the files.
 */
public record SkewTables(GeneratedTable<?> facts, GeneratedTable<?> customers) {
    private static final int HOT_PERCENT = 80;
    private static final int FIRST_DAY = (int) LocalDate.of(2015, 1, 1).toEpochDay();
    private static final List<String> SYLLABLES = List.of(
            "al", "an", "ber", "ca", "dan", "del", "do", "el", "en", "fa", "gar", "ha", "in", "jo", "ka", "kin", "la",
            "li", "lo", "ma", "mer", "mi", "na", "no", "or", "pe", "ra", "ri", "sa", "son", "ta", "vi");
    private static final List<String> REGIONS = List.of(
            "Africa",
            "Caribbean",
            "Central Asia",
            "East Asia",
            "Europe",
            "Middle East",
            "North America",
            "Oceania",
            "South America",
            "South Asia");
    private static final List<String> SEGMENTS =
            List.of("consumer", "corporate", "education", "government", "wholesale");
    private static final List<String> CHANNELS = List.of("store", "web", "mobile", "phone");

    /** One independent stream of pseudo-random numbers. */
    private enum Draw {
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
        POSTCODE;

        int below(int bound, long row) {
            return new SplittableRandom(((long) ordinal() << 40) + row).nextInt(bound);
        }

        String among(List<String> choices, long row) {
            return choices.get(below(choices.size(), row));
        }
    }

    /** 30 million facts and 5 million customers at full size, with three columns each. */
    public static SkewTables narrow(Size size) {
        return create("", 30_000_000, 5_000_000, size, List.of(), List.of());
    }

    /** 70 million facts and 50 million customers at full size. As plain columns each side exceeds 4 GiB. */
    public static SkewTables large(Size size) {
        return create(
                "large_",
                70_000_000,
                50_000_000,
                size,
                List.of(
                        integer("quantity", row -> 1 + Draw.QUANTITY.below(50, row)),
                        money("discount", row -> Draw.DISCOUNT.below(11, row)),
                        money("tax", row -> Draw.TAX.below(9, row)),
                        date("sale_date", row -> FIRST_DAY + 3650 + Draw.SALE_DATE.below(730, row)),
                        integer("store", row -> 1 + Draw.STORE.below(1000, row)),
                        string("channel", row -> Draw.CHANNEL.among(CHANNELS, row))),
                List.of(
                        string("segment", row -> Draw.SEGMENT.among(SEGMENTS, row)),
                        integer("tier", row -> 1 + Draw.TIER.below(5, row)),
                        date("signup_date", row -> FIRST_DAY + Draw.SIGNUP_DATE.below(3650, row)),
                        integer("birth_year", row -> 1940 + Draw.BIRTH_YEAR.below(60, row)),
                        money("credit_limit", row -> 50_000L * (1 + Draw.CREDIT_LIMIT.below(100, row))),
                        integer("postcode", row -> 1000 + Draw.POSTCODE.below(9000, row))));
    }

    private static SkewTables create(
            String prefix,
            int fullFacts,
            int fullCustomers,
            Size size,
            List<TableColumn<Long>> measures,
            List<TableColumn<Long>> attributes) {
        double fraction = size.fraction(fullFacts);
        int customers = (int) Math.round(fullCustomers * fraction);
        List<TableColumn<Long>> factColumns = new ArrayList<>(List.of(
                bigint("id", row -> row),
                bigint("k", row -> key(customerOf(row, customers))),
                money("amount", row -> 1 + Draw.AMOUNT.below(100_000, row))));
        factColumns.addAll(measures);
        List<TableColumn<Long>> customerColumns = new ArrayList<>(List.of(
                bigint("k", SkewTables::key),
                string("name", SkewTables::name),
                string("region", row -> Draw.REGION.among(REGIONS, row))));
        customerColumns.addAll(attributes);
        return new SkewTables(
                GeneratedTable.numbered(prefix + "facts", Math.round(fullFacts * fraction), factColumns),
                GeneratedTable.numbered(prefix + "customers", customers, customerColumns));
    }

    private static int customerOf(long fact, int customers) {
        return Draw.HOT.below(100, fact) < HOT_PERCENT ? customers / 3 : Draw.CUSTOMER.below(customers, fact);
    }

    /** Each step can be undone in 32 bits, so no two customers share a key. */
    private static long key(long customer) {
        int bits = (int) (customer + 1) * 0x9E3779B1;
        bits = (bits ^ (bits >>> 15)) * 0x2C1B3C6D;
        return Integer.toUnsignedLong(bits ^ (bits >>> 13));
    }

    /** A given name of two syllables and a family name of three. */
    private static String name(long customer) {
        StringBuilder name = new StringBuilder();
        for (int position = 0; position < 5; position++) {
            if (position == 2) {
                name.append(' ');
            }
            name.append(Draw.NAME.among(SYLLABLES, customer * 5 + position));
        }
        return name.toString();
    }
}
