package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One aggregate over many overlapping ranges of rows. A range is merged from the states of a segment tree, so it costs
 * the logarithm of its length, and no fold needs an inverse. For one thread.
 */
public final class RangeAggregate {
    /** A sketch or a user's value can take a megabyte, so one for each row of a batch would fill any heap. */
    public static final int MOST_LARGE_VALUES = 16;

    private final Aggregation aggregation;
    private final UnaryOperator<Batch> lift;

    /** The call must be {@linkplain Aggregates#isFoldable foldable}. */
    public RangeAggregate(AggregateCall call) {
        aggregation = Aggregation.of(List.of(), List.of(call));
        lift = aggregation.compileLift();
    }

    /** A tree with a leaf for each row. */
    public Tree ofRows(Batch rows) {
        return new Tree(lift.apply(rows));
    }

    /** A tree with a leaf for each {@link #total}. */
    public Tree ofTotals(List<Batch> totals) {
        BatchBuffer leaves = new BatchBuffer(aggregation.stateTypes());
        totals.forEach(leaves::add);
        return new Tree(leaves.drain(column -> column));
    }

    /** The one state of all these rows. */
    public Batch total(Batch rows) {
        Results total = new Results(1);
        total.merge(new int[rows.size()], lift.apply(rows));
        return total.states();
    }

    /** The most results that a caller should {@link #open} at once. */
    public int mostOpenResults() {
        return aggregation.folds().stream().anyMatch(RangeAggregate::mayOutgrowArguments)
                ? MOST_LARGE_VALUES
                : Integer.MAX_VALUE;
    }

    private static boolean mayOutgrowArguments(Fold fold) {
        return fold instanceof SketchFold
                || (fold instanceof UserFold && fold.stateTypes().stream().anyMatch(DataType::isBytes));
    }

    /** Starts this many results, each of no rows. */
    public Results open(int count) {
        Results results = new Results(count);
        results.merge(
                Columns.range(0, count),
                new Batch(
                        count,
                        aggregation.stateTypes().stream()
                                .map(type -> Columns.allNull(type, count))
                                .toList()));
        return results;
    }

    /** Each level holds the merged pairs of the one below, and is built when a range first reaches it. */
    public final class Tree {
        private final List<Batch> levels = new ArrayList<>();

        private Tree(Batch leaves) {
            levels.add(leaves);
        }

        private Batch level(int height) {
            while (levels.size() <= height) {
                Batch below = levels.get(levels.size() - 1);
                int[] parents = new int[below.size() / 2 * 2];
                Arrays.setAll(parents, child -> child / 2);
                Results pairs = new Results(parents.length / 2);
                pairs.merge(parents, below.slice(0, parents.length));
                levels.add(pairs.states());
            }
            return levels.get(height);
        }
    }

    /** Some results in the making. */
    public final class Results {
        private final int count;
        private final List<Accumulator> accumulators =
                aggregation.folds().stream().map(Fold::newAccumulator).toList();

        private Results(int count) {
            this.count = count;
        }

        /**
         * Adds the leaves from {@code from[i]} up to {@code to[i]} to result {@code i}, for each {@code i} from {@code
         * first} up to {@code end}. It uses up those entries of both arrays.
         */
        public void add(Tree tree, int[] from, int[] to, int first, int end) {
            int[] nodes = new int[2 * (end - first)];
            int[] owners = new int[nodes.length];
            boolean goesOn = true;
            for (int height = 0; goesOn; height++) {
                goesOn = false;
                int taken = 0;
                for (int result = first; result < end; result++) {
                    int low = from[result];
                    int high = to[result];
                    if (low >= high) {
                        continue;
                    }
                    nodes[taken] = low;
                    owners[taken] = result;
                    taken += low & 1;
                    nodes[taken] = high - 1;
                    owners[taken] = result;
                    taken += high & 1;
                    from[result] = (low + 1) >> 1;
                    to[result] = high >> 1;
                    goesOn |= from[result] < to[result];
                }
                if (taken > 0) {
                    merge(Arrays.copyOf(owners, taken), tree.level(height).gather(nodes, 0, taken));
                }
            }
        }

        public Column finish() {
            return aggregation.finish(states()).column(0);
        }

        private void merge(int[] resultOfState, Batch states) {
            RowGroups groups = new RowGroups(resultOfState, count);
            for (int fold = 0; fold < accumulators.size(); fold++) {
                accumulators
                        .get(fold)
                        .add(groups, states.select(aggregation.columnsOfFold().get(fold)));
            }
        }

        private Batch states() {
            List<Column> columns = new ArrayList<>();
            accumulators.forEach(accumulator -> columns.addAll(accumulator.states(0, count)));
            return new Batch(count, columns);
        }
    }
}
