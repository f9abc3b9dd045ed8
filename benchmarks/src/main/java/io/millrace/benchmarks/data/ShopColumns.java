package io.millrace.benchmarks.data;

import static io.millrace.benchmarks.data.TableColumn.bigint;
import static io.millrace.benchmarks.data.TableColumn.date;
import static io.millrace.benchmarks.data.TableColumn.integer;
import static io.millrace.benchmarks.data.TableColumn.money;
import static io.millrace.benchmarks.data.TableColumn.string;

import java.time.LocalDate;
import java.util.List;

/** The columns of a made-up shop, each a function of the row's number. */
final class ShopColumns {
    private static final int FIRST_DAY = (int) LocalDate.of(2015, 1, 1).toEpochDay();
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

    static final TableColumn<Long> ID = bigint("id", row -> row);
    static final TableColumn<Long> AMOUNT = money("amount", row -> 1 + Draw.AMOUNT.below(100_000, row));
    static final TableColumn<Long> QUANTITY = integer("quantity", row -> 1 + Draw.QUANTITY.below(50, row));
    static final TableColumn<Long> DISCOUNT = money("discount", row -> Draw.DISCOUNT.below(11, row));
    static final TableColumn<Long> TAX = money("tax", row -> Draw.TAX.below(9, row));
    static final TableColumn<Long> SALE_DATE =
            date("sale_date", row -> FIRST_DAY + 3650 + Draw.SALE_DATE.below(730, row));
    static final TableColumn<Long> STORE = integer("store", row -> 1 + Draw.STORE.below(1000, row));
    static final TableColumn<Long> CHANNEL = string("channel", row -> Draw.CHANNEL.among(CHANNELS, row));
    static final TableColumn<Long> NAME = string("name", Words::name);
    static final TableColumn<Long> REGION = string("region", row -> Draw.REGION.among(REGIONS, row));
    static final TableColumn<Long> SEGMENT = string("segment", row -> Draw.SEGMENT.among(SEGMENTS, row));
    static final TableColumn<Long> TIER = integer("tier", row -> 1 + Draw.TIER.below(5, row));
    static final TableColumn<Long> SIGNUP_DATE =
            date("signup_date", row -> FIRST_DAY + Draw.SIGNUP_DATE.below(3650, row));
    static final TableColumn<Long> BIRTH_YEAR = integer("birth_year", row -> 1940 + Draw.BIRTH_YEAR.below(60, row));
    static final TableColumn<Long> CREDIT_LIMIT =
            money("credit_limit", row -> 50_000L * (1 + Draw.CREDIT_LIMIT.below(100, row)));
    static final TableColumn<Long> POSTCODE = integer("postcode", row -> 1000 + Draw.POSTCODE.below(9000, row));

    private ShopColumns() {}

    /** Sparse and unordered. Each step can be undone in 32 bits, so no two customers share a key. */
    static long key(long customer) {
        int bits = (int) (customer + 1) * 0x9E3779B1;
        bits = (bits ^ (bits >>> 15)) * 0x2C1B3C6D;
        return Integer.toUnsignedLong(bits ^ (bits >>> 13));
    }

    /** About 30 characters, and no two customers share one. */
    static String email(long customer) {
        return Words.name(customer).replace(' ', '.') + customer + "@example.com";
    }
}
