package io.millrace.skewjoin;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds out which copied rows of a preserved side meet a join's condition in no cell of their grid.
 *
 * <p>It is a shuffle of its own, of those grids' rows alone, each with an id made of its side, split and position. It
 * builds no pair. The cell with a row's first copy names it as a suspect, already padded, if it finds no match; any other
 * cell that finds one clears it. The join's unmatched rows are then the {@linkplain #suspectsNotCleared() suspects that
 * were not cleared}.
 *
 * <p>A verdict has the join's output columns, then the id as a suspect, then the id as cleared. One id is null.
 */
public final class CopyCheck {
    private static final int POSITION_BITS = 40;

    private final JoinSpec join;
    private final SplitPlan plan;

    /** The join of the two sides with an id after each one's columns. Its output ends in both ids. */
    private final JoinSpec withIds;

    public CopyCheck(JoinSpec join, SplitPlan plan) {
        this.join = join;
        this.plan = plan;
        int leftId = join.left().types().size();
        IntUnaryOperator moved = column -> column < leftId ? column : column + 1;
        List<Integer> output = new ArrayList<>();
        join.output().forEach(column -> output.add(moved.applyAsInt(column)));
        output.add(leftId);
        output.add(join.width() + 1);
        this.withIds = new JoinSpec(
                join.type(),
                withId(join.left().types(), join.left().keys()),
                withId(join.right().types(), join.right().keys()),
                renumber(requireNonNull(join.condition()), moved),
                output);
    }

    /** An anti join. Its left side is the suspects, with their id last, and its right side the cleared ids. */
    public JoinSpec suspectsNotCleared() {
        int width = join.output().size();
        return new JoinSpec(
                JoinType.ANTI,
                withId(join.output().stream().map(join::typeOf).toList(), List.of(width)),
                withId(List.of(), List.of(0)),
                null,
                IntStream.range(0, width).boxed().toList());
    }

    /** {@code writers} makes the writer for rows of the given types. */
    public BatchSink openRouter(
            Side side, int splitIndex, Function<List<DataType>, BucketWriter> writers, Metrics metrics) {
        JoinRouter router = new JoinRouter(
                withIds,
                side,
                plan,
                splitIndex,
                writers.apply(withIds.input(side).types()),
                metrics);
        return new BatchSink() {
            private long nextId = (2L * splitIndex + side.of(0, 1)) << POSITION_BITS;

            @Override
            public void accept(Batch batch) throws IOException {
                int[] rows = router.rowsIn(batch, SplitPlan.Grid::needsCopyCheck);
                if (rows.length > 0) {
                    long[] ids = new long[rows.length];
                    Arrays.setAll(ids, row -> nextId + row);
                    nextId += ids.length;
                    List<Column> columns =
                            new ArrayList<>(batch.gather(rows, 0, rows.length).columns());
                    columns.add(new LongColumn(ids.length, ids, null));
                    router.accept(new Batch(rows.length, columns));
                }
            }

            @Override
            public void finish() throws IOException {
                router.finish();
            }
        };
    }

    public BucketJoin openCell(int bucket, long limitBytes, SpillSpace space, BatchSink verdicts) {
        Duties duties = new Duties(false, verdictsOn(Side.LEFT, bucket), verdictsOn(Side.RIGHT, bucket));
        return new BucketJoin(
                withIds,
                duties,
                plan.buildSide(bucket),
                limitBytes,
                space,
                singles -> verdicts.accept(verdicts(singles, duties)));
    }

    private Duties.Singles verdictsOn(Side side, int bucket) {
        SplitPlan.Grid grid = plan.gridOf(bucket);
        if (grid.padding(side) != SplitPlan.Padding.BY_COPY_CHECK) {
            return Duties.Singles.NONE;
        }
        return grid.holdsFirstCopy(side, bucket) ? Duties.Singles.UNMATCHED : Duties.Singles.MATCHED;
    }

    /** A batch of single rows is all of one side. */
    private Batch verdicts(Batch singles, Duties duties) {
        int width = join.output().size();
        Side side = singles.column(width).isNull(0) ? Side.RIGHT : Side.LEFT;
        Column ids = singles.column(side.of(width, width + 1));
        Column noIds = singles.column(side.of(width + 1, width));
        boolean suspects = duties.singles(side) == Duties.Singles.UNMATCHED;
        List<Column> columns = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            columns.add(
                    suspects
                            ? singles.column(column)
                            : Columns.allNull(join.typeOf(join.output().get(column)), singles.size()));
        }
        columns.addAll(suspects ? List.of(ids, noIds) : List.of(noIds, ids));
        return new Batch(singles.size(), columns);
    }

    private static JoinSpec.Input withId(List<DataType> types, List<Integer> keys) {
        return new JoinSpec.Input(
                Stream.concat(types.stream(), Stream.of(DataType.BIGINT)).toList(), keys);
    }

    private static Expr renumber(Expr expression, IntUnaryOperator moved) {
        if (expression instanceof Expr.ColumnRef column) {
            return new Expr.ColumnRef(moved.applyAsInt(column.index()), column.name(), column.type());
        }
        if (expression instanceof Expr.Call call) {
            return new Expr.Call(
                    call.function(),
                    call.arguments().stream()
                            .map(argument -> renumber(argument, moved))
                            .toList(),
                    call.type());
        }
        return expression;
    }
}
