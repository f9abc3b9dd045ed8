package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.WriteOptions;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Precedents;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.BlockSplit;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TaskResources;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.JoinTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Runs a template's stages with two attempts of every map, under very different budgets, and lets each reducer fetch
 * from either, in any order. On a cluster that happens when a map is run again after some reducers have its output.
 */
final class MixedAttempts implements StageRunner {
    private final Configuration conf;
    private final Random random;
    private final boolean mixes;

    /** Each reducer's rows in plus rows out, in the last stage that shuffled. */
    private long[] loads = new long[0];

    private MixedAttempts(Configuration conf, Random random, boolean mixes) {
        this.mixes = mixes;
        this.conf = conf;
        this.random = random;
    }

    static Path run(Oracle oracle, PlanNode plan, Overrides overrides, Random random) throws IOException {
        Path output = oracle.newOutput();
        new MixedAttempts(oracle.conf, random, true)
                .lowering(oracle, overrides)
                .toFiles(
                        plan,
                        new Output.Files(
                                plan.schema(),
                                new WriteOptions(FileFormat.PARQUET, FileCodec.NONE, Map.of()),
                                List.of()),
                        output);
        return output;
    }

    /** Runs each map once, and compares the reducers' rows in plus rows out. */
    static double busiestOverMean(Oracle oracle, PlanNode plan, JoinStrategy strategy, int reducers)
            throws IOException {
        MixedAttempts runner = new MixedAttempts(oracle.conf, new Random(0), false);
        runner.lowering(oracle, new Overrides(strategy, OptionalInt.of(reducers), OptionalLong.empty()))
                .toBlocks(plan);
        LongSummaryStatistics loads = Arrays.stream(runner.loads).summaryStatistics();
        assertThat(loads.getCount()).isEqualTo(reducers);
        return loads.getMax() / loads.getAverage();
    }

    private Lowering lowering(Oracle oracle, Overrides overrides) {
        Machines machines = new Machines(true, 2, ByteSize.GIB, ByteSize.GIB);
        return new Lowering(conf, machines, overrides, Precedents.none(), "mixed", oracle.newOutput(), this);
    }

    @Override
    public void decided(Decision decision) {}

    @Override
    public StageResult run(Stage stage) throws IOException {
        Path file =
                new Path(stage.outputFolder(), "part" + stage.plan().output().fileSuffix());
        FileSystem fs = file.getFileSystem(conf);
        BatchSink writer = stage.plan().output().open(fs.create(file), 8 * ByteSize.MIB, conf);
        AtomicLong rows = new AtomicLong();
        BatchSink output = batch -> {
            rows.addAndGet(batch.size());
            writer.accept(batch);
        };
        if (stage.plan().shuffle() == null) {
            for (StageSplit split : stage.splits()) {
                read(stage.plan(), split, new Task(conf, new MemoryBudget(100_000), new Metrics()), output);
            }
        } else {
            reduce(stage.plan(), fetch(stage), output);
        }
        writer.finish();
        return new StageResult(
                List.of(new BlockFile(file.toUri(), fs.getFileStatus(file).getLen())), rows.get(), 1000, false);
    }

    private Map<Long, List<Batch>> fetch(Stage stage) throws IOException {
        Map<Long, List<Batch>> fetched = new TreeMap<>();
        for (StageSplit split : stage.splits()) {
            BitSet fetchesFirst = new BitSet();
            if (mixes) {
                IntStream.range(0, stage.plan().shuffle().reducers())
                        .forEach(reducer -> fetchesFirst.set(reducer, random.nextBoolean()));
                map(stage.plan(), split, 1 + random.nextInt(20_000), fetchesFirst::get, fetched);
            }
            map(stage.plan(), split, ByteSize.GIB, reducer -> !fetchesFirst.get(reducer), fetched);
        }
        return fetched;
    }

    private void reduce(StagePlan plan, Map<Long, List<Batch>> fetched, BatchSink output) throws IOException {
        Shuffle shuffle = plan.shuffle();
        Task task = new Task(conf, new MemoryBudget(100_000), new Metrics());
        BatchSink results = Step.chain(plan.reduceSteps(), task, output);
        if (fetched.isEmpty()) {
            shuffle.reduceNothing(results);
        }
        loads = new long[shuffle.reducers()];
        Map<Integer, List<Long>> keysOfBucket =
                fetched.keySet().stream().collect(Collectors.groupingBy(ShuffleKey::bucket));
        for (Map.Entry<Integer, List<Long>> keys : keysOfBucket.entrySet()) {
            int reducer = ShuffleKey.reducer(keys.getValue().get(0));
            Shuffle.Bucket bucket = shuffle.openBucket(keys.getKey(), ByteSize.GIB, task.spillSpace(), batch -> {
                loads[reducer] += batch.size();
                results.accept(batch);
            });
            for (long key : keys.getValue()) {
                Collections.shuffle(fetched.get(key), random);
                for (Batch batch : fetched.get(key)) {
                    loads[reducer] += batch.size();
                    bucket.add(ShuffleKey.turn(key), batch);
                }
            }
            bucket.end();
        }
        results.finish();
    }

    private void map(
            StagePlan plan, StageSplit split, long budget, IntPredicate isFetched, Map<Long, List<Batch>> fetched)
            throws IOException {
        Task task = new Task(conf, new MemoryBudget(budget), new Metrics());
        BlockSink blocks = (bucket, block, length) -> {
            long key = plan.shuffle().key(bucket, plan.sides().get(split.input()));
            if (isFetched.test(ShuffleKey.reducer(key))) {
                fetched.computeIfAbsent(key, unused -> new ArrayList<>()).add(new BlockDecoder().decode(block));
            }
        };
        BatchSink router = plan.shuffle()
                .openRouter(
                        plan.sides().get(split.input()),
                        split.index(),
                        types -> new BucketWriter(types, plan.shuffle().bucketCount(), budget, blocks),
                        task.metrics());
        read(plan, split, task, router);
    }

    private void read(StagePlan plan, StageSplit split, Task task, BatchSink last) throws IOException {
        BatchSink first = Step.chain(plan.mapSteps().get(split.input()), task, last);
        try (BatchReader reader = split.split().open(conf)) {
            reader.drainTo(first);
        }
        first.finish();
    }

    private record Task(Configuration conf, MemoryBudget budget, Metrics metrics) implements TaskResources {
        @Override
        public SpillSpace spillSpace() {
            return new SpillSpace(conf, SpillFolders.of(conf), () -> {}, metrics);
        }

        @Override
        public JoinTable broadcastTable(Step.BroadcastJoin join) throws IOException {
            JoinSpec.Input input = join.spec().input(join.buildSide());
            BatchBuffer rows = new BatchBuffer(input.types());
            try (BatchReader reader = new BlockSplit(join.files()).open(conf)) {
                reader.drainTo(rows::add);
            }
            return new JoinTable(input, rows);
        }
    }
}
