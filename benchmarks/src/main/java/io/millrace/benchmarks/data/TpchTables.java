package io.millrace.benchmarks.data;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.List;

/** TPC-H, with decimal money columns. Its full size is scale 5. */
public final class TpchTables {
    private static final int FULL_SCALE = 5;
    private static final long LINE_ITEMS_PER_SCALE = 6_000_000;

    private TpchTables() {}

    public static GeneratedTable lineitem(Size size) {
        return table(TpchTable.LINE_ITEM, size);
    }

    public static GeneratedTable orders(Size size) {
        return table(TpchTable.ORDERS, size);
    }

    public static List<GeneratedTable> all(double scale) {
        return TpchTable.getTables().stream()
                .map(source -> table(source, scale))
                .toList();
    }

    private static GeneratedTable table(TpchTable<?> source, Size size) {
        return table(source, FULL_SCALE * size.fraction(FULL_SCALE * LINE_ITEMS_PER_SCALE));
    }

    private static <E extends TpchEntity> GeneratedTable table(TpchTable<E> source, double scale) {
        int files = source.equals(TpchTable.NATION) || source.equals(TpchTable.REGION) ? 1 : GeneratedTable.FILES;
        return GeneratedTable.ofRows(
                source.getTableName(),
                Format.PARQUET,
                files,
                source.getColumns().stream().map(TpchTables::column).toList(),
                file -> source.createGenerator(scale, file + 1, files));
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
