package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Summary} for each group. */
final class Summaries<S extends Sketch> extends Accumulator {
    private final SketchFold<S> fold;
    private final List<@Nullable Summary<S>> summaries = new ArrayList<>();
    private long summaryBytes;

    Summaries(SketchFold<S> fold) {
        this.fold = fold;
    }

    @Override
    void grow(int newCapacity) {
        while (summaries.size() < newCapacity) {
            summaries.add(null);
        }
    }

    @Override
    void merge(RowGroups rows, Batch states) {
        int[] groups = rows.groupOfRow();
        LongColumn items = (LongColumn) states.column(0);
        BytesColumn serialized = BytesColumn.flatten(states.column(1));
        long grownBytes = 0;
        for (int row = 0; row < groups.length; row++) {
            Summary<S> summary = summaries.get(groups[row]);
            if (summary == null) {
                summary = new Summary<>(fold);
                summaries.set(groups[row], summary);
            } else {
                grownBytes -= summary.retainedBytes();
            }
            summary.merge(items, serialized, row);
            grownBytes += summary.retainedBytes();
        }
        summaryBytes += grownBytes;
    }

    @Override
    List<Column> read(int from, int to) {
        List<byte @Nullable []> serialized = new ArrayList<>(to - from);
        for (int group = from; group < to; group++) {
            Summary<S> summary = summaries.get(group);
            serialized.add(summary == null ? null : summary.serialize());
        }
        return List.of(Constants.zeros(to - from), Values.column(DataType.BINARY, serialized));
    }

    @Override
    long stateBytes() {
        return 8L * summaries.size() + summaryBytes;
    }
}
