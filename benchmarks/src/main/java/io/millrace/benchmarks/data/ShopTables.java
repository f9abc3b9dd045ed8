package io.millrace.benchmarks.data;

import static io.millrace.benchmarks.data.TableColumn.bigint;
import static io.millrace.benchmarks.data.TableColumn.string;

import java.util.List;

/** Made-up tables without skewed keys. The counts here are those at full size. */
public final class ShopTables {
    private static final int ROWS = 10_000_000;
    private static final int ROWS_PER_SMALL_FILE = 1000;
    private static final int ACCOUNTS = 2_000_000;
    private static final int UPDATED_CUSTOMERS = 5_000_000;
    private static final int REVIEW_LINES = 4_000_000;

    private ShopTables() {}

    /** 10 million rows in 10,000 files. */
    public static GeneratedTable receipts(Size size) {
        int rows = scaled(ROWS, size);
        return GeneratedTable.numbered(
                "receipts",
                rows,
                rows / ROWS_PER_SMALL_FILE,
                List.of(
                        ShopColumns.ID,
                        ShopColumns.STORE,
                        ShopColumns.CHANNEL,
                        ShopColumns.QUANTITY,
                        ShopColumns.AMOUNT));
    }

    /** 10 million changes, numbered by {@code id}, each to one of 5 million customers. */
    public static GeneratedTable updates(Size size) {
        int customers = scaled(UPDATED_CUSTOMERS, size);
        return GeneratedTable.numbered(
                "updates",
                scaled(ROWS, size),
                List.of(
                        ShopColumns.ID,
                        bigint("k", row -> ShopColumns.key(Draw.CUSTOMER.below(customers, row))),
                        ShopColumns.NAME,
                        ShopColumns.REGION,
                        ShopColumns.CREDIT_LIMIT));
    }

    /** 10 million rows, each with the {@code email} of one of the {@link #accounts}. */
    public static GeneratedTable payments(Size size) {
        int accounts = scaled(ACCOUNTS, size);
        return GeneratedTable.numbered(
                "payments",
                scaled(ROWS, size),
                List.of(
                        ShopColumns.ID,
                        string("email", row -> ShopColumns.email(Draw.CUSTOMER.below(accounts, row))),
                        ShopColumns.AMOUNT));
    }

    /** 2 million rows. */
    public static GeneratedTable accounts(Size size) {
        return GeneratedTable.numbered(
                "accounts",
                scaled(ACCOUNTS, size),
                List.of(string("email", ShopColumns::email), ShopColumns.REGION, ShopColumns.SIGNUP_DATE));
    }

    /** 4 million lines of plain text. */
    public static GeneratedTable reviews(Size size) {
        return GeneratedTable.numbered("reviews", size.of(REVIEW_LINES), List.of(string("line", Words::line)))
                .as(Format.TEXT);
    }

    private static int scaled(int fullCount, Size size) {
        return (int) Math.round(fullCount * size.fraction(ROWS));
    }
}
