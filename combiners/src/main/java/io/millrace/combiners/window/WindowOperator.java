package io.millrace.combiners.window;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.PlainSize;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.sort.RowOrder;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.Aggregates;
import io.millrace.combiners.RangeAggregate;
import io.millrace.core.ByteSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects sorted rows on a tape until it ends with a whole partition, and then evaluates the calls a page at a time. */
final class WindowOperator implements BatchSink {
    private static final int NEW_PEERS = 1;
    private static final int NEW_PARTITION = 2;

    /** One long value may become the result of every row, so a page is evaluated in slices of about this size. */
    private static final long MAX_RESULT_BYTES = 8 * ByteSize.MIB;

    private final Window window;

    /** For the tape, and for each function that holds values. */
    private final long shareBytes;

    private final SpillSpace space;
    private final BatchSink next;
    private final RowOrder partitionOrder;
    private final RowOrder rowOrder;
    private final List<Evaluator.Factory> functions;
    private final List<Integer> inputColumns;
    private final List<DataType> markedTypes;
    private final List<DataType> resultTypes;

    /** Nothing tells how long the results of a user's function are. */
    private final int mostRowsOfSlice;

    /** The column of each argument whose values vary in size. */
    private final List<Integer> unsizedArguments;

    private long longestArgumentBytes;

    private @Nullable Batch previous;
    private Tape tape;
    private Groups partitions = new Groups(NEW_PARTITION);
    private Groups peers = new Groups(NEW_PEERS);

    WindowOperator(Window window, long limitBytes, SpillSpace space, BatchSink next) {
        this.window = window;
        long percentiles = window.calls().stream()
                .filter(windowed -> Aggregates.isApproximatePercentile(windowed.call()))
                .count();
        this.shareBytes = limitBytes / (1 + percentiles);
        this.space = space;
        this.next = next;
        partitionOrder = new RowOrder(window.partitionKeys());
        rowOrder = new RowOrder(window.order());
        functions = window.calls().stream()
                .map(call -> WindowFunctions.compile(call, window.order(), shareBytes))
                .toList();
        unsizedArguments = window.calls().stream()
                .flatMap(windowed -> windowed.call().arguments().stream())
                .filter(argument -> argument instanceof Expr.ColumnRef
                        && (argument.type().isBytes() || argument.type().isNested()))
                .map(argument -> ((Expr.ColumnRef) argument).index())
                .toList();
        inputColumns = IntStream.range(0, window.types().size()).boxed().toList();
        markedTypes =
                Stream.concat(window.types().stream(), Stream.of(DataType.INT)).toList();
        resultTypes = window.calls().stream().map(WindowCall::type).toList();
        boolean hasUsersBytes = window.calls().stream()
                .anyMatch(windowed ->
                        windowed.call().custom() != null && windowed.type().isBytes());
        mostRowsOfSlice = hasUsersBytes ? RangeAggregate.MOST_LARGE_VALUES : Integer.MAX_VALUE;
        tape = new Tape(markedTypes, shareBytes, space);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long[] marks = new long[batch.size()];
        rowOrder.markChanges(batch, NEW_PEERS, marks);
        partitionOrder.markChanges(batch, NEW_PARTITION, marks);
        if (marks.length > 0) {
            marks[0] = firstMark(batch);
        }
        int lastStart = lastPartitionStart(marks);
        Batch marked = batch.with(List.of(new LongColumn(marks.length, marks, null)));
        if (lastStart >= 0) {
            append(marked.slice(0, lastStart));
            evaluate();
        }
        append(marked.slice(Math.max(lastStart, 0), marked.size()));
        previous = batch.size() == 0 ? previous : batch;
    }

    @Override
    public void finish() throws IOException {
        evaluate();
        next.finish();
    }

    private int firstMark(Batch batch) {
        if (previous == null || partitionOrder.compare(previous, previous.size() - 1, batch, 0) != 0) {
            return NEW_PARTITION;
        }
        return rowOrder.compare(previous, previous.size() - 1, batch, 0) == 0 ? 0 : NEW_PEERS;
    }

    private static int lastPartitionStart(long[] marks) {
        int row = marks.length - 1;
        while (row >= 0 && marks[row] != NEW_PARTITION) {
            row--;
        }
        return row;
    }

    private void append(Batch page) throws IOException {
        if (page.size() > 0) {
            partitions.note(tape.rows(), marks(page));
            peers.note(tape.rows(), marks(page));
            tape.add(page);
            unsizedArguments.forEach(column -> measure(page.column(column)));
        }
    }

    private void measure(Column argument) {
        List<Column> alone = List.of(argument);
        for (int row = 0; row < argument.size(); row++) {
            longestArgumentBytes = Math.max(longestArgumentBytes, PlainSize.of(alone, row, row + 1));
        }
    }

    private LongColumn marks(Batch page) {
        return (LongColumn) page.column(window.types().size());
    }

    private void evaluate() throws IOException {
        List<Evaluator> evaluators = new ArrayList<>();
        for (Evaluator.Factory function : functions) {
            evaluators.add(function.over(tape));
        }
        int step = (int)
                Math.min(mostRowsOfSlice, 1 + MAX_RESULT_BYTES / (1 + longestArgumentBytes * unsizedArguments.size()));
        Tape.Cursor<Batch> cursor = tape.cursor(page -> page);
        for (int number = 0; number < tape.pages(); number++) {
            Batch rows = cursor.page(number);
            LongColumn marks = marks(rows);
            long first = tape.start(number);
            Page page = new Page(
                    rows,
                    first,
                    partitions.starts(first, marks),
                    partitions.ends(tape, number, marks),
                    peers.starts(first, marks),
                    peers.ends(tape, number, marks));
            emit(page, step, evaluators);
        }
        tape.delete();
        longestArgumentBytes = 0;
        tape = new Tape(markedTypes, shareBytes, space);
        partitions = new Groups(NEW_PARTITION);
        peers = new Groups(NEW_PEERS);
    }

    /** Slices that turn out small are handed on together. */
    private void emit(Page page, int step, List<Evaluator> evaluators) throws IOException {
        BatchBuffer waiting = new BatchBuffer(resultTypes);
        long waitingBytes = 0;
        for (int from = 0; from < page.size(); from += step) {
            int to = Math.min(from + step, page.size());
            Page slice = page.slice(from, to);
            List<Column> results = new ArrayList<>();
            for (Evaluator evaluator : evaluators) {
                results.add(evaluator.evaluate(slice));
            }
            waiting.add(new Batch(slice.size(), results));
            waitingBytes += to == page.size() ? 0 : PlainSize.of(results, 0, slice.size());
            if (to == page.size() || waitingBytes > MAX_RESULT_BYTES / 2) {
                Batch rows = page.rows().select(inputColumns).slice(to - waiting.rows(), to);
                next.accept(rows.with(waiting.drain(column -> column).columns()));
                waitingBytes = 0;
            }
        }
    }
}
