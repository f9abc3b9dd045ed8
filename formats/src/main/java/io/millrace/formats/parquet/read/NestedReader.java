package io.millrace.formats.parquet.read;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import io.millrace.formats.Widening;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Assembles lists, maps and structs. Each takes its offsets and nulls from the levels of the first primitive in it. */
final class NestedReader implements ColumnReader {
    private final FileVersion file;
    private final ColumnChunks chunks;
    private final DataType type;
    private final List<LeafReader> leaves = new ArrayList<>();
    private int nextLeaf;

    NestedReader(OpenFile file, ColumnChunks chunks, long groupRows, DataType type, ChunkBudget budget) {
        this.file = file.version();
        this.chunks = chunks;
        this.type = type;
        addLeaves(file, chunks.shape(), 0, groupRows, budget);
    }

    private void addLeaves(OpenFile open, Shape shape, int presentAt, long groupRows, ChunkBudget budget) {
        if (shape.stored() != null) {
            leaves.add(new LeafReader(open, chunks.leaves().get(leaves.size()), groupRows, presentAt, budget));
        }
        for (Shape child : shape.children()) {
            addLeaves(open, child, shape.definedAt() + levelsAdded(shape), groupRows, budget);
        }
    }

    private static int levelsAdded(Shape shape) {
        return shape.type().kind() == DataType.Kind.STRUCT ? 0 : 1;
    }

    @Override
    public void startRange(long from, long to) {
        for (LeafReader leaf : leaves) {
            leaf.startRange(from, to);
        }
    }

    @Override
    public int prepare(int maxRows) throws IOException {
        int rows = maxRows;
        for (LeafReader leaf : leaves) {
            rows = leaf.prepare(rows);
        }
        return rows;
    }

    @Override
    public Column take(int rows) {
        List<LeafReader.Run> runs = new ArrayList<>(leaves.size());
        for (LeafReader leaf : leaves) {
            runs.add(leaf.take(rows));
        }
        nextLeaf = 0;
        try {
            return Widening.apply(
                    assemble(chunks.shape(), runs, rows, 0, 0), chunks.shape().type(), type);
        } catch (MalformedException e) {
            Chunk chunk = chunks.leaves().get(Math.max(0, nextLeaf - 1));
            throw file.corrupt("column \"" + chunk.column().name() + "\"", chunk.start(), e);
        }
    }

    /** An entry starts a row of this column if it repeats at most at {@code depth} and is defined to {@code presentAt}. */
    private Column assemble(Shape shape, List<LeafReader.Run> runs, int size, int depth, int presentAt) {
        LeafReader.Run run = runs.get(nextLeaf);
        if (shape.stored() != null) {
            nextLeaf++;
            checkAgrees(run.values().size() == size);
            return run.values();
        }
        int definedAt = shape.definedAt();
        int childDepth = depth + levelsAdded(shape);
        int childPresentAt = definedAt + levelsAdded(shape);
        int[] repetitions = run.repetitions();
        int[] definitions = run.definitions();
        int[] offsets = new int[size + 1];
        boolean[] nulls = new boolean[size];
        boolean anyNull = false;
        int row = 0;
        int childRows = 0;
        for (int entry = run.from(); entry < run.to(); entry++) {
            int repetition = repetitions[entry];
            int definition = definitions[entry];
            if (repetition <= depth && definition >= presentAt) {
                checkAgrees(row < size);
                nulls[row] = definition < definedAt;
                anyNull |= definition < definedAt;
                offsets[row++] = childRows;
            }
            childRows += repetition <= childDepth && definition >= childPresentAt ? 1 : 0;
        }
        offsets[size] = childRows;
        checkAgrees(row == size && offsets[0] == 0);
        List<Column> children = new ArrayList<>(shape.children().size());
        for (Shape child : shape.children()) {
            children.add(assemble(child, runs, childRows, childDepth, childPresentAt));
        }
        return new NestedColumn(size, offsets, children, anyNull ? nulls : null);
    }

    private static void checkAgrees(boolean agrees) {
        MalformedException.check(agrees, "its levels disagree with those of its neighbours");
    }
}
