package io.millrace.benchmarks.data;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;

/** TPC-H at scale 5, with decimal money columns. */
public final class TpchTables {
    private static final int FULL_SCALE = 5;
    private static final long LINE_ITEMS_PER_SCALE = 6_000_000;

    private TpchTables() {}

    public static GeneratedTable<?> lineitem(Size size) {
        return table(TpchTable.LINE_ITEM, size);
    }

    public static GeneratedTable<?> orders(Size size) {
        return table(TpchTable.ORDERS, size);
    }

    private static <E extends TpchEntity> GeneratedTable<E> table(TpchTable<E> source, Size size) {
        double scale = FULL_SCALE * size.fraction(FULL_SCALE * LINE_ITEMS_PER_SCALE);
        return new GeneratedTable<>(
                source.getTableName(),
                Format.PARQUET,
                GeneratedTable.FILES,
                source.getColumns().stream().map(TpchTables::column).toList(),
                file -> source.createGenerator(scale, file + 1, GeneratedTable.FILES));
    }

    private static <E extends TpchEntity> TableColumn<E> column(TpchColumn<E> source) {
        String name = source.getColumnName();
        return switch (source.getType().getBase()) {
            case IDENTIFIER -> TableColumn.bigint(name, source::getIdentifier);
            case INTEGER -> TableColumn.integer(name, source::getInteger);
            case DATE -> TableColumn.date(name, source::getDate);
            case DOUBLE -> TableColumn.money(name, row -> Math.round(source.getDouble(row) * 100));
            case VARCHAR -> TableColumn.string(name, source::getString);
        };
    }
}
