package io.millrace.columnar.batch;

import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Holds batches until they are needed as one, and knows the heap that they keep alive. */
public final class BatchBuffer {
    private final List<DataType> types;
    private final List<Batch> batches = new ArrayList<>();
    private final Set<BytesColumn> dictionaries = Collections.newSetFromMap(new IdentityHashMap<>());
    private int rows;
    private long retainedBytes;

    public BatchBuffer(List<DataType> types) {
        this.types = List.copyOf(types);
    }

    public void add(Batch batch) {
        batches.add(batch);
        rows = Columns.checkLength((long) rows + batch.size());
        retainedBytes += batch.retainedBytes();
        discountKnownDictionaries(batch.columns());
    }

    private void discountKnownDictionaries(List<Column> columns) {
        for (Column column : columns) {
            if (column instanceof NestedColumn nested) {
                discountKnownDictionaries(nested.children());
            } else if (column instanceof DictionaryColumn coded && !dictionaries.add(coded.dictionary())) {
                retainedBytes -= coded.dictionary().retainedBytes();
            }
        }
    }

    public List<Batch> batches() {
        return Collections.unmodifiableList(batches);
    }

    public int rows() {
        return rows;
    }

    /** A dictionary that several batches share counts once. */
    public long retainedBytes() {
        return retainedBytes;
    }

    public void clear() {
        batches.clear();
        dictionaries.clear();
        rows = 0;
        retainedBytes = 0;
    }

    /**
     * Empties the buffer into one batch. Each column is joined, passed through {@code finisher} and released before the
     * next, so that the rows are never all held twice.
     */
    public Batch drain(UnaryOperator<Column> finisher) {
        int size = rows;
        List<List<Column>> partsOfColumn = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            List<Column> parts = new ArrayList<>(batches.size());
            for (Batch batch : batches) {
                parts.add(batch.column(column));
            }
            partsOfColumn.add(parts);
        }
        clear();
        List<Column> columns = new ArrayList<>();
        for (List<Column> parts : partsOfColumn) {
            Column joined = parts.isEmpty() ? Columns.allNull(types.get(columns.size()), 0) : Columns.concat(parts);
            parts.clear();
            columns.add(finisher.apply(joined));
        }
        return new Batch(size, columns);
    }
}
