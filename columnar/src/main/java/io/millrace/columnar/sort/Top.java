package io.millrace.columnar.sort;

import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The first rows of each group in some order. Without group columns all rows are one group; without keys, or among ties,
 * any rows may be the first.
 */
public record Top(List<DataType> types, List<Integer> groupColumns, List<SortKey> keys, long limit)
        implements Serializable {
    public Top {
        types = List.copyOf(types);
        groupColumns = List.copyOf(groupColumns);
        keys = List.copyOf(keys);
    }

    public List<DataType> groupTypes() {
        return groupColumns.stream().map(types::get).toList();
    }

    /** The columns that decide which rows are first: those of the group, then those of the keys. */
    List<Integer> decidingColumns() {
        return Stream.concat(groupColumns.stream(), keys.stream().map(SortKey::column))
                .distinct()
                .toList();
    }

    /** The same choice, among rows that have only the {@link #decidingColumns}. */
    Top overDecidingColumns() {
        List<Integer> columns = decidingColumns();
        return new Top(
                columns.stream().map(types::get).toList(),
                groupColumns.stream().map(columns::indexOf).toList(),
                keys.stream()
                        .map(key -> new SortKey(
                                columns.indexOf(key.column()), key.type(), key.descending(), key.nullsFirst()))
                        .toList(),
                limit);
    }

    /** The heap that selecting among these rows takes at its peak. */
    long peakBytes(long rows, long rowBytes) {
        return ExternalSorter.peakBytes(rows, rowBytes) + rowBytes + rows * KeyTable.bytesPerKey(groupTypes());
    }
}
