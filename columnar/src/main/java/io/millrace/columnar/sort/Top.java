package io.millrace.columnar.sort;

import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;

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

    /** The heap that selecting among these rows takes at its peak. */
    long peakBytes(long rows, long rowBytes) {
        return ExternalSorter.peakBytes(rows, rowBytes) + rowBytes + rows * KeyTable.bytesPerKey(groupTypes());
    }
}
