package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.sort.ExternalSorter;
import io.millrace.columnar.sort.PartialTop;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.sort.Top;
import io.millrace.columnar.type.DataType;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.Lanes;
import io.millrace.combiners.window.Window;
import io.millrace.core.ByteSize;
import io.millrace.core.Metric;
import io.millrace.skewjoin.BloomFilter;
import io.millrace.skewjoin.DistinctKeys;
import io.millrace.skewjoin.Duties;
import io.millrace.skewjoin.HashJoin;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An operator that works within one task. Its {@code toString} is its line in {@code --explain}. */
public sealed interface Step extends Serializable {
    /** {@code budget} is the step's own, and empty unless it {@link #holdsRows}. */
    BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) throws IOException;

    default boolean holdsRows() {
        return false;
    }

    /** Opens the steps in a row, ending in {@code last}. Those that hold rows share what is left of the task's memory. */
    static BatchSink chain(List<Step> steps, TaskResources task, BatchSink last) throws IOException {
        long holders = steps.stream().filter(Step::holdsRows).count();
        long share = task.budget().claim(1, Long.MAX_VALUE) / Math.max(holders, 1);
        BatchSink sink = last;
        for (int index = steps.size() - 1; index >= 0; index--) {
            Step step = steps.get(index);
            sink = step.open(task, new MemoryBudget(step.holdsRows() ? share : 0), sink);
        }
        return sink;
    }

    /** A sink that does this with each batch, and finishes the next. */
    private static BatchSink before(BatchSink next, BatchSink work) {
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                work.accept(batch);
            }

            @Override
            public void finish() throws IOException {
                next.finish();
            }
        };
    }

    /** A step that keeps rows in memory. */
    sealed interface Holding extends Step {
        @Override
        default boolean holdsRows() {
            return true;
        }
    }

    /** A step that maps each batch by itself, holding nothing back. */
    sealed interface Stateless extends Step {
        UnaryOperator<Batch> compile();

        @Override
        default BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            UnaryOperator<Batch> operator = compile();
            return before(next, batch -> {
                Batch result = operator.apply(batch);
                if (result.size() > 0) {
                    next.accept(result);
                }
            });
        }
    }

    /** Keeps the rows for which the condition is true. */
    record Filter(Expr condition) implements Stateless {
        @Override
        public UnaryOperator<Batch> compile() {
            return new RowFilter(condition)::apply;
        }

        @Override
        public String toString() {
            return "filter " + condition;
        }
    }

    /** Computes the columns anew. */
    record Project(List<Expr> expressions) implements Stateless {
        public Project {
            expressions = List.copyOf(expressions);
        }

        @Override
        public UnaryOperator<Batch> compile() {
            return new Projection(expressions)::apply;
        }

        @Override
        public String toString() {
            return expressions.stream().map(String::valueOf).collect(Collectors.joining(", ", "compute ", ""));
        }
    }

    /**
     * Joins with a side that every task holds whole. That side is never a preserved one.
     *
     * @param approximate makes it a semi join that may let other rows through too: the files hold a Bloom filter
     * @param lineage stands for what made that side's rows, and is the same in a later run
     */
    record BroadcastJoin(JoinSpec spec, Side buildSide, List<BlockFile> files, boolean approximate, String lineage)
            implements Step {
        public BroadcastJoin {
            files = List.copyOf(files);
        }

        /** Drops most rows whose key is not in the filter that a {@link BuildBloomFilter} wrote to these files. */
        public static BroadcastJoin pruning(JoinSpec.Input input, List<BlockFile> files) {
            List<Integer> columns =
                    IntStream.range(0, input.types().size()).boxed().toList();
            return new BroadcastJoin(
                    new JoinSpec(JoinType.SEMI, input, BloomFilter.WORDS, null, columns), Side.RIGHT, files, true, "");
        }

        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) throws IOException {
            JoinTable table = task.broadcastTable(this);
            return approximate
                    ? new BloomFilter(spec.left().keyTypes(), table)
                            .pruning(spec.left().keys(), task.metrics(), next)
                    : new HashJoin(
                            spec,
                            Duties.of(spec.type()),
                            buildSide,
                            table,
                            task.spillSpace().task(),
                            next);
        }

        @Override
        public String toString() {
            return approximate
                    ? "prune by the runtime filter"
                    : spec.describe() + " with the broadcast " + buildSide + " side";
        }
    }

    /** A filter by the keys that the other side of a join has, or by their range. They are data, and are not shown. */
    record Prune(Expr condition) implements Step {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            RowFilter filter = new RowFilter(condition);
            return before(next, batch -> {
                Batch kept = filter.apply(batch);
                task.metrics().add(Metric.PRUNED_ROWS, batch.size() - kept.size());
                if (kept.size() > 0) {
                    next.accept(kept);
                }
            });
        }

        @Override
        public String toString() {
            return "prune by the other side's keys";
        }
    }

    /** Turns rows into the words of a Bloom filter of their keys. */
    record BuildBloomFilter(JoinSpec.Input input, int words) implements Step {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            return BloomFilter.builder(input, words, next);
        }

        @Override
        public String toString() {
            return "build a Bloom filter of the keys";
        }
    }

    /** Drops most rows whose key came before. How many depends on memory, so they may only be routed by key. */
    record DropRepeats(JoinSpec.Input input) implements Holding {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            return new DistinctKeys(input, budget.claim(0.5, 256 * ByteSize.MIB), next);
        }

        @Override
        public String toString() {
            return "drop repeated keys";
        }
    }

    /** Drops rows that cannot be among their group's first. */
    record KeepCandidates(Top top) implements Holding {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            return new PartialTop(top, budget.claim(1, ByteSize.GIB), next);
        }

        @Override
        public String toString() {
            return "drop rows that cannot be among the first " + top.limit();
        }
    }

    /** Turns rows into what an aggregate shuffles, in whatever memory the task's other operators have left. */
    record PartialAggregate(Aggregation.Spec spec) implements Holding {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            return Lanes.of(spec).openMap(budget.claim(1, ByteSize.GIB), task.metrics(), next);
        }

        @Override
        public String toString() {
            return (Lanes.of(spec).combines() ? "partial aggregate " : "send every row, without a combiner, for ")
                    + spec;
        }
    }

    /** Passes each batch on once for every list of expressions. */
    record Expand(List<List<Expr>> projections) implements Step {
        public Expand {
            projections = projections.stream().map(List::copyOf).toList();
        }

        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            List<Projection> compiled =
                    projections.stream().map(Projection::new).toList();
            return before(next, batch -> {
                for (Projection projection : compiled) {
                    next.accept(projection.apply(batch));
                }
            });
        }

        @Override
        public String toString() {
            return "repeat each row for " + projections.size() + " grouping sets";
        }
    }

    /** Passes on the task's rows from one position up to, but not including, another. */
    record Slice(long from, long to) implements Step {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            AtomicLong seen = new AtomicLong();
            return before(next, batch -> {
                long first = seen.getAndAdd(batch.size());
                long start = Math.max(from - first, 0);
                long end = Math.min(to - first, batch.size());
                if (start < end) {
                    next.accept(batch.slice((int) start, (int) end));
                }
                if (seen.get() >= to) {
                    task.hasEnoughRows();
                }
            });
        }

        @Override
        public String toString() {
            return from == 0 ? "stop after " + to + " rows" : "skip " + from + " rows";
        }
    }

    /** Puts all the task's rows in order. */
    record Sort(List<DataType> types, List<SortKey> keys) implements Holding {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            ExternalSorter sorter = new ExternalSorter(types, keys, budget.claim(1, ByteSize.GIB), task.spillSpace());
            return new BatchSink() {
                @Override
                public void accept(Batch batch) throws IOException {
                    sorter.add(batch);
                }

                @Override
                public void finish() throws IOException {
                    sorter.emit(next);
                    next.finish();
                }
            };
        }

        @Override
        public String toString() {
            return "sort each partition";
        }
    }

    /** Appends the results of window functions to rows that come in the window's order. */
    record Windows(Window window) implements Holding {
        @Override
        public BatchSink open(TaskResources task, MemoryBudget budget, BatchSink next) {
            return window.open(budget.claim(1, ByteSize.GIB), task.spillSpace(), next);
        }

        @Override
        public String toString() {
            return window.toString();
        }
    }
}
