package io.millrace.benchmarks.data;

import static io.millrace.benchmarks.data.TableColumn.bigint;

import java.util.ArrayList;
import java.util.List;

/**
 * Facts and the customers they refer to by {@code k}. No fact has two customers, and 80% of the facts have the same
 * one. Keys are sparse and unordered on both sides, and the hot rows lie all over the files.
 */
public record SkewTables(GeneratedTable facts, GeneratedTable customers) {
    private static final int HOT_PERCENT = 80;

    /** 30 million facts and 5 million customers at full size, with three columns each. Every fact has a customer. */
    public static SkewTables narrow(Size size) {
        return create("", 30_000_000, 5_000_000, 0, size, List.of(), List.of());
    }

    /** 70 million facts and 50 million customers at full size. As plain columns each side exceeds 4 GiB. */
    public static SkewTables large(Size size) {
        return create(
                "large_",
                70_000_000,
                50_000_000,
                0,
                size,
                List.of(
                        ShopColumns.QUANTITY,
                        ShopColumns.DISCOUNT,
                        ShopColumns.TAX,
                        ShopColumns.SALE_DATE,
                        ShopColumns.STORE,
                        ShopColumns.CHANNEL),
                List.of(
                        ShopColumns.SEGMENT,
                        ShopColumns.TIER,
                        ShopColumns.SIGNUP_DATE,
                        ShopColumns.BIRTH_YEAR,
                        ShopColumns.CREDIT_LIMIT,
                        ShopColumns.POSTCODE));
    }

    /** 15 million facts and 2 million customers at full size. Both sides have rows that match nothing. */
    public static SkewTables partlyMatching(Size size) {
        return create("outer_", 15_000_000, 2_000_000, 500_000, size, List.of(), List.of());
    }

    /** @param fullStrangers how many further customers the facts refer to, who are not in the table */
    private static SkewTables create(
            String prefix,
            int fullFacts,
            int fullCustomers,
            int fullStrangers,
            Size size,
            List<TableColumn<Long>> measures,
            List<TableColumn<Long>> attributes) {
        double fraction = size.fraction(fullFacts);
        int customers = (int) Math.round(fullCustomers * fraction);
        int buyers = customers + (int) Math.round(fullStrangers * fraction);
        List<TableColumn<Long>> factColumns = new ArrayList<>(List.of(
                ShopColumns.ID, bigint("k", row -> ShopColumns.key(buyerOf(row, buyers))), ShopColumns.AMOUNT));
        factColumns.addAll(measures);
        List<TableColumn<Long>> customerColumns =
                new ArrayList<>(List.of(bigint("k", ShopColumns::key), ShopColumns.NAME, ShopColumns.REGION));
        customerColumns.addAll(attributes);
        return new SkewTables(
                GeneratedTable.numbered(prefix + "facts", Math.round(fullFacts * fraction), factColumns),
                GeneratedTable.numbered(prefix + "customers", customers, customerColumns));
    }

    private static int buyerOf(long fact, int buyers) {
        return Draw.HOT.below(100, fact) < HOT_PERCENT ? buyers / 3 : Draw.CUSTOMER.below(buyers, fact);
    }
}
