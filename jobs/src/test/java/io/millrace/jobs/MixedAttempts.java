package io.millrace.jobs;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.ShuffleKey;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.core.ByteSize;
import io.millrace.core.Decision;
import io.millrace.core.Metrics;
import io.millrace.formats.FileCodec;
import io.millrace.jobs.internal.StageSplit;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.lower.Machines;
import io.millrace.jobs.lower.Overrides;
import io.millrace.jobs.lower.Stage;
import io.millrace.jobs.lower.StageResult;
import io.millrace.jobs.lower.StageRunner;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockFile;
import io.millrace.jobs.stage.Shuffle;
import io.millrace.jobs.stage.StagePlan;
import io.millrace.jobs.stage.Step;
import io.millrace.jobs.stage.TaskResources;
import io.millrace.skewjoin.JoinTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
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

    private MixedAttempts(Configuration conf, Random random) {
        this.conf = conf;
        this.random = random;
    }

    static Path run(Oracle oracle, PlanNode plan, Overrides overrides, Random random) throws IOException {
        Path output = oracle.newOutput();
        Machines machines = new Machines(true, 2, ByteSize.GIB, ByteSize.GIB);
        new Lowering(
                        oracle.conf,
                        machines,
                        overrides,
                        "mixed",
                        oracle.newOutput(),
                        new MixedAttempts(oracle.conf, random))
                .toParquet(plan, FileCodec.NONE, output);
        return output;
    }

    @Override
    public void decided(Decision decision) {}

    @Override
    public StageResult run(Stage stage) throws IOException {
        Shuffle shuffle = stage.plan().shuffle();
        Map<Long, List<Batch>> fetched = new TreeMap<>();
        for (StageSplit split : stage.splits()) {
            BitSet fetchesFirst = new BitSet();
            IntStream.range(0, shuffle.reducers()).forEach(reducer -> fetchesFirst.set(reducer, random.nextBoolean()));
            map(stage.plan(), split, 1 + random.nextInt(20_000), fetchesFirst::get, fetched);
            map(stage.plan(), split, ByteSize.GIB, reducer -> !fetchesFirst.get(reducer), fetched);
        }

        Path file =
                new Path(stage.outputFolder(), "part" + stage.plan().output().fileSuffix());
        FileSystem fs = file.getFileSystem(conf);
        Task task = new Task(conf, new MemoryBudget(100_000), new Metrics());
        BatchSink results = Step.chain(
                stage.plan().reduceSteps(), task, stage.plan().output().open(fs.create(file), 8 * ByteSize.MIB));
        if (fetched.isEmpty()) {
            shuffle.reduceNothing(results);
        }
        Map<Integer, List<Long>> keysOfBucket =
                fetched.keySet().stream().collect(Collectors.groupingBy(ShuffleKey::bucket));
        for (Map.Entry<Integer, List<Long>> keys : keysOfBucket.entrySet()) {
            Shuffle.Bucket bucket = shuffle.openBucket(keys.getKey(), ByteSize.GIB, task.spillSpace(), results);
            for (long key : keys.getValue()) {
                Collections.shuffle(fetched.get(key), random);
                for (Batch batch : fetched.get(key)) {
                    bucket.add(ShuffleKey.turn(key), batch);
                }
            }
            bucket.end();
        }
        results.finish();
        return new StageResult(
                List.of(new BlockFile(file.toUri(), fs.getFileStatus(file).getLen())), 1000, 1000, false);
    }

    private void map(
            StagePlan plan, StageSplit split, long budget, IntPredicate isFetched, Map<Long, List<Batch>> fetched)
            throws IOException {
        Task task = new Task(conf, new MemoryBudget(budget), new Metrics());
        BlockSink blocks = (bucket, block, length) -> {
            long key = plan.shuffle().key(bucket, split.input());
            if (isFetched.test(ShuffleKey.reducer(key))) {
                fetched.computeIfAbsent(key, unused -> new ArrayList<>()).add(new BlockDecoder().decode(block));
            }
        };
        BatchSink router = plan.shuffle()
                .openRouter(
                        split.input(),
                        split.index(),
                        types -> new BucketWriter(types, plan.shuffle().bucketCount(), budget, blocks),
                        task.metrics());
        BatchSink first = Step.chain(plan.mapSteps().get(split.input()), task, router);
        try (BatchReader reader = split.split().open(conf)) {
            reader.drainTo(first);
        }
        first.finish();
    }

    private record Task(Configuration conf, MemoryBudget budget, Metrics metrics) implements TaskResources {
        @Override
        public SpillSpace spillSpace() {
            return new SpillSpace(conf, () -> {}, metrics);
        }

        @Override
        public JoinTable broadcastTable(Step.BroadcastJoin join) {
            throw new AssertionError("only shuffles mix attempts");
        }
    }
}
