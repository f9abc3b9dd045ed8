package io.millrace.combiners.window;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Some window functions that share their partitions and their order.
 *
 * @param types of the input's columns
 */
public record Window(List<DataType> types, List<Integer> partition, List<SortKey> order, List<WindowCall> calls)
        implements Serializable {
    public Window {
        types = List.copyOf(types);
        partition = List.copyOf(partition);
        order = List.copyOf(order);
        calls = List.copyOf(calls);
    }

    /** The order in which the rows must arrive. */
    public List<SortKey> sortKeys() {
        return Stream.concat(partitionKeys().stream(), order.stream()).toList();
    }

    /** Appends a column for each call to sorted rows. A partition that outgrows the limit goes to disk. */
    public BatchSink open(long limitBytes, SpillSpace space, BatchSink next) {
        return new WindowOperator(this, limitBytes, space, next);
    }

    List<SortKey> partitionKeys() {
        return partition.stream()
                .map(column -> SortKey.ascending(column, types.get(column)))
                .toList();
    }

    @Override
    public String toString() {
        return calls.stream().map(String::valueOf).collect(Collectors.joining(", ", "window ", ""));
    }
}
