package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The way through the shuffle of those aggregates that need the same from the rows. Its rows begin with the keys. */
interface Lane {
    List<DataType> types();

    /** How many of the first columns must be equal for two rows to have to meet. */
    int meetingColumns();

    /** Its claim on a map's memory, beside that of other lanes. */
    int memoryWeight();

    /** What the states that a bucket gives belong to. */
    Aggregation aggregation();

    /** Turns input rows into the lane's. */
    BatchSink openMap(long limitBytes, Metrics metrics, BatchSink next);

    /** Turns a bucket of the lane's rows into states. Each meeting gives one. */
    BatchSink openBucket(long limitBytes, SpillSpace space, BatchSink states);

    /** For {@code --explain}. */
    Decision decision();

    /** References to the columns of a batch that holds these operands. */
    static List<Expr.ColumnRef> columnsOf(List<Operand> operands) {
        return IntStream.range(0, operands.size())
                .mapToObj(index -> new Expr.ColumnRef(
                        index,
                        operands.get(index).value().toString(),
                        operands.get(index).type()))
                .toList();
    }

    static List<Operand> unfiltered(List<? extends Expr> values) {
        return values.stream().map(value -> new Operand(value, null)).toList();
    }

    /** A sink that changes each batch on its way. */
    static BatchSink mapping(UnaryOperator<Batch> change, BatchSink next) {
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                next.accept(change.apply(batch));
            }

            @Override
            public void finish() throws IOException {
                next.finish();
            }
        };
    }
}
