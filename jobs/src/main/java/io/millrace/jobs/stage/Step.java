package io.millrace.jobs.stage;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.sort.PartialTop;
import io.millrace.columnar.sort.Top;
import io.millrace.combiners.Aggregation;
import io.millrace.combiners.Lanes;
import io.millrace.core.ByteSize;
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
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An operator that works within one task. Its {@code toString} is its line in {@code --explain}. */
public sealed interface Step extends Serializable {
    BatchSink open(TaskResources task, BatchSink next) throws IOException;

    /** Opens the steps in a row, ending in {@code last}. */
    static BatchSink chain(List<Step> steps, TaskResources task, BatchSink last) throws IOException {
        BatchSink sink = last;
        for (int step = steps.size() - 1; step >= 0; step--) {
            sink = steps.get(step).open(task, sink);
        }
        return sink;
    }

    /** A step that maps each batch by itself, holding nothing back. */
    sealed interface Stateless extends Step {
        UnaryOperator<Batch> compile();

        @Override
        default BatchSink open(TaskResources task, BatchSink next) {
            UnaryOperator<Batch> operator = compile();
            return new BatchSink() {
                @Override
                public void accept(Batch batch) throws IOException {
                    Batch result = operator.apply(batch);
                    if (result.size() > 0) {
                        next.accept(result);
                    }
                }

                @Override
                public void finish() throws IOException {
                    next.finish();
                }
            };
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
     * Joins with a side that every map holds whole. That side is never a preserved one.
     *
     * @param approximate makes it a semi join that may let other rows through too: the files hold a Bloom filter
     */
    record BroadcastJoin(JoinSpec spec, Side buildSide, List<BlockFile> files, boolean approximate) implements Step {
        public BroadcastJoin {
            files = List.copyOf(files);
        }

        /** Drops most rows whose key is not in the filter that a {@link BuildBloomFilter} wrote to these files. */
        public static BroadcastJoin pruning(JoinSpec.Input input, List<BlockFile> files) {
            List<Integer> columns =
                    IntStream.range(0, input.types().size()).boxed().toList();
            return new BroadcastJoin(
                    new JoinSpec(JoinType.SEMI, input, BloomFilter.WORDS, null, columns), Side.RIGHT, files, true);
        }

        @Override
        public BatchSink open(TaskResources task, BatchSink next) throws IOException {
            JoinTable table = task.broadcastTable(this);
            return approximate
                    ? new BloomFilter(spec.left().keyTypes(), table)
                            .pruning(spec.left().keys(), task.metrics(), next)
                    : new HashJoin(spec, Duties.of(spec.type()), buildSide, table, next);
        }

        @Override
        public String toString() {
            return approximate
                    ? "prune by the runtime filter"
                    : spec.describe() + " with the broadcast " + buildSide + " side";
        }
    }

    /** Turns rows into the words of a Bloom filter of their keys. */
    record BuildBloomFilter(JoinSpec.Input input, int words) implements Step {
        @Override
        public BatchSink open(TaskResources task, BatchSink next) {
            return BloomFilter.builder(input, words, next);
        }

        @Override
        public String toString() {
            return "build a Bloom filter of the keys";
        }
    }

    /** Drops most rows whose key came before. How many depends on memory, so they may only be routed by key. */
    record DropRepeats(JoinSpec.Input input) implements Step {
        @Override
        public BatchSink open(TaskResources task, BatchSink next) {
            return new DistinctKeys(input, task.budget().claim(0.5, 256 * ByteSize.MIB), next);
        }

        @Override
        public String toString() {
            return "drop repeated keys";
        }
    }

    /** Drops rows that cannot be among their group's first. */
    record KeepCandidates(Top top) implements Step {
        @Override
        public BatchSink open(TaskResources task, BatchSink next) {
            return new PartialTop(top, task.budget().claim(1, ByteSize.GIB), next);
        }

        @Override
        public String toString() {
            return "drop rows that cannot be among the first " + top.limit();
        }
    }

    /** Turns rows into what an aggregate shuffles, in whatever memory the task's other operators have left. */
    record PartialAggregate(Aggregation.Spec spec) implements Step {
        @Override
        public BatchSink open(TaskResources task, BatchSink next) {
            return Lanes.of(spec).openMap(task.budget().claim(1, ByteSize.GIB), task.metrics(), next);
        }

        @Override
        public String toString() {
            return (Lanes.of(spec).combines() ? "partial aggregate " : "send every row, without a combiner, for ")
                    + spec;
        }
    }
}
