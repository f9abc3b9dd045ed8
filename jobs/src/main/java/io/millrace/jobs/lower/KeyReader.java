package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.UsedColumns;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.Step;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.KeySample;
import io.millrace.skewjoin.Side;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Reads the keys at the end of a flow in the driver, and only the columns that they and the filters depend on. For one
 * thread at a time.
 */
final class KeyReader {
    /** About the runs of neighbouring rows that a sample comes in. */
    static final int SAMPLE_RUNS = 300;

    /** Keys within both limits take the driver about a second to read. */
    private static final long MAX_WHOLE_ROWS = 64_000_000;

    private static final long MAX_WHOLE_BYTES = 256 * ByteSize.MIB;
    private static final long SEED = 0x5EED;

    private final Rows source;
    private final List<UnaryOperator<Batch>> operators;
    private final boolean isCertain;

    /** Some columns of a table, or of an earlier stage's result. */
    interface Rows {
        long count();

        long storedBytes();

        List<Batch> sample(int rows) throws IOException;

        void readAll(BatchSink sink) throws IOException;
    }

    private record TableRows(Configuration conf, Scan scan) implements Rows {
        @Override
        public long count() {
            return scan.rows();
        }

        @Override
        public long storedBytes() {
            return scan.storedBytes();
        }

        @Override
        public List<Batch> sample(int rows) throws IOException {
            return scan.sample(rows);
        }

        @Override
        public void readAll(BatchSink sink) throws IOException {
            for (Split split : scan.splits(MAX_WHOLE_BYTES)) {
                try (BatchReader reader = split.open(conf)) {
                    reader.drainTo(sink);
                }
            }
        }
    }

    private KeyReader(Rows source, Collection<UnaryOperator<Batch>> operators, boolean isCertain) {
        this.source = source;
        this.operators = List.copyOf(operators);
        this.isCertain = isCertain;
    }

    /** A broadcast join on the way is taken to keep each row once, and must not supply a column that is needed. */
    static Optional<KeyReader> of(Configuration conf, Flow flow, List<Integer> keys) throws IOException {
        Set<Integer> needed = new TreeSet<>(keys);
        Deque<UnaryOperator<Batch>> operators = new ArrayDeque<>();
        operators.add(batch -> batch.select(keys));
        boolean skipsJoin = false;
        List<Step> steps = flow.onlyInput().steps();
        for (int index = steps.size() - 1; index >= 0; index--) {
            Step step = steps.get(index) instanceof Step.Prune prune
                    ? new Step.Filter(prune.condition())
                    : steps.get(index);
            if (step instanceof Step.Filter filter) {
                UsedColumns.add(filter.condition(), needed);
                operators.addFirst(filter.compile());
            } else if (step instanceof Step.Project project) {
                operators.addFirst(trim(project.expressions(), needed));
            } else if (step instanceof Step.BroadcastJoin join
                    && needed.stream().map(probeColumns(join)::get).allMatch(Expr.ColumnRef.class::isInstance)) {
                operators.addFirst(trim(probeColumns(join), needed));
                skipsJoin = true;
            } else {
                return Optional.empty();
            }
        }

        List<Integer> positions = List.copyOf(needed);
        int width = positions.isEmpty() ? 0 : positions.get(positions.size() - 1) + 1;
        operators.addFirst(batch -> UsedColumns.spread(batch, positions, width));
        Source source = flow.onlyInput().source();
        if (source instanceof Source.OfTable table) {
            PlanNode.Read read = table.read();
            Scan scan = read.table()
                    .scan(positions.stream().map(read.columns()::get).toList(), read.skipFilter());
            return Optional.of(new KeyReader(new TableRows(conf, scan), operators, !skipsJoin && scan.isCertain()));
        }
        return source instanceof Source.OfStage stage && !stage.result().isEstimate()
                ? Optional.of(new KeyReader(new BlockRows(conf, stage.result(), positions), operators, !skipsJoin))
                : Optional.empty();
    }

    /** The same keys after one more filter. */
    KeyReader filtered(UnaryOperator<Batch> filter) {
        return new KeyReader(
                source, Stream.concat(operators.stream(), Stream.of(filter)).toList(), isCertain);
    }

    /** The rows before any filter. */
    long sourceRows() {
        return source.count();
    }

    KeySample sample(int rows) throws IOException {
        List<Batch> keys = new ArrayList<>();
        long sampledRows = 0;
        for (Batch sampled : source.sample(rows)) {
            sampledRows += sampled.size();
            push(sampled, keys::add);
        }
        double scale = source.count() <= rows ? 1 : (double) source.count() / Math.max(sampledRows, 1);
        return new KeySample(keys, scale, Math.min(rows, SAMPLE_RUNS), isCertain);
    }

    /** Whether the driver can afford {@link #readAll} and {@link #sampleRowByRow}. */
    boolean isCheap() {
        return isCertain && source.count() <= MAX_WHOLE_ROWS && source.storedBytes() <= MAX_WHOLE_BYTES;
    }

    /** Pushes every key, and finishes the sink. */
    void readAll(BatchSink sink) throws IOException {
        source.readAll(batch -> push(batch, sink));
        sink.finish();
    }

    /** Reads every key, and keeps one from a random place in each stretch. No cluster of keys can hide from that. */
    KeySample sampleRowByRow(int rows) throws IOException {
        int stride = (int) Math.max(1, source.count() / rows);
        List<Batch> keys = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(SEED);
        readAll(new BatchSink() {
            // Both count from the start of the next batch.
            private int stretch;
            private int wanted = random.nextInt(stride);

            @Override
            public void accept(Batch batch) {
                int[] picked = new int[batch.size() / stride + 2];
                int count = 0;
                while (wanted < batch.size()) {
                    picked[count++] = wanted;
                    stretch += stride;
                    wanted = stretch + random.nextInt(stride);
                }
                stretch -= batch.size();
                wanted -= batch.size();
                if (count > 0) {
                    keys.add(batch.gather(picked, 0, count).compacted());
                }
            }
        });
        return new KeySample(keys, stride, Integer.MAX_VALUE, isCertain);
    }

    /** A row that the flow may never see, such as a piece of a quoted text field, must not fail the run. */
    private void push(Batch read, BatchSink sink) throws IOException {
        Batch batch = read;
        try {
            for (UnaryOperator<Batch> operator : operators) {
                batch = batch.size() == 0 ? batch : operator.apply(batch);
            }
        } catch (MillraceException failure) {
            if (isCertain || failure.code().kind() != ErrorCode.Kind.DATA) {
                throw failure;
            }
            return;
        }
        if (batch.size() > 0) {
            sink.accept(batch);
        }
    }

    /** Computes the needed columns alone, and turns {@code needed} into the input columns that they depend on. */
    private static UnaryOperator<Batch> trim(List<Expr> expressions, Set<Integer> needed) {
        List<Integer> positions = List.copyOf(needed);
        List<Expr> kept = positions.stream().map(expressions::get).toList();
        needed.clear();
        kept.forEach(expression -> UsedColumns.add(expression, needed));
        Projection projection = new Projection(kept);
        return batch -> UsedColumns.spread(projection.apply(batch), positions, expressions.size());
    }

    /** The join's output as expressions over its probe side, with a null for each column of the other. */
    private static List<Expr> probeColumns(Step.BroadcastJoin join) {
        JoinSpec spec = join.spec();
        List<DataType> types = spec.input(join.buildSide().other()).types();
        int first = join.buildSide() == Side.LEFT ? spec.left().types().size() : 0;
        return spec.output().stream()
                .map(column -> column - first)
                .<Expr>map(column -> column >= 0 && column < types.size()
                        ? new Expr.ColumnRef(column, "key", types.get(column))
                        : new Expr.Literal(null, DataType.NULL))
                .toList();
    }
}
