package io.millrace.skewjoin;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.block.BlockDecoder;
import io.millrace.columnar.block.BlockSink;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.shuffle.BucketWriter;
import io.millrace.columnar.shuffle.SpillFolders;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ByteSize;
import io.millrace.core.Metrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Routes and joins small inputs under plans made from samples that have little to do with them. */
class SplitJoinTest {
    private static final List<DataType> TYPES = List.of(DataType.BIGINT, DataType.BIGINT);
    private static final JoinSpec.Input INPUT = new JoinSpec.Input(TYPES, List.of(0));
    private static final int KEYS = 5;

    /** Rare enough to leave some rows of a hot key unmatched, and others matched in one cell only. */
    private static final int MODULUS = 97;

    @TempDir
    Path folder;

    /** A map's or a reducer's input: the batches of each bucket, by side. */
    private record Routed(Map<Integer, List<Batch>> left, Map<Integer, List<Batch>> right) {}

    private interface Routers {
        BatchSink open(Side side, int split, Function<List<DataType>, BucketWriter> writers);
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void anyPlanInAnyMemoryGivesTheRowsOfNestedLoops(JoinType type) throws IOException {
        Set<SplitPlan.Padding> exercised = new HashSet<>();
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            List<List<Object>> left = rows(random);
            List<List<Object>> right = rows(random);
            JoinSpec spec = new JoinSpec(
                    type,
                    INPUT,
                    INPUT,
                    seed % 2 == 0 ? null : condition(),
                    type.returnsPairs() ? List.of(0, 1, 2, 3) : List.of(0, 1));
            SplitPlan plan = new SplitPlanner(
                            new KeyHistogram(INPUT.keyTypes(), sample(random, left), sample(random, right)),
                            type,
                            spec.condition() != null)
                    .plan(2 + random.nextInt(12), 1, Side.values()[random.nextInt(2)])
                    .plan();
            for (SplitPlan.Grid grid : plan.grids()) {
                exercised.addAll(List.of(grid.leftPadding(), grid.rightPadding()));
                assertThat(type.returnsPairs() || grid.rightParts() == 1).isTrue();
            }

            assertThat(sorted(join(spec, plan, left, right, random.nextInt(3) == 0 ? 1 : ByteSize.MIB)))
                    .as("seed " + seed)
                    .isEqualTo(sorted(nestedLoops(spec, left, right)));
        }
        if (type == JoinType.LEFT || type == JoinType.RIGHT || type == JoinType.FULL) {
            assertThat(exercised).containsExactlyInAnyOrder(SplitPlan.Padding.values());
        }
    }

    @Test
    void aBloomFilterKeepsEveryMemberAndFewStrangers() throws IOException {
        BatchBuffer words = new BatchBuffer(BloomFilter.WORDS.types());
        BatchSink builder =
                BloomFilter.builder(INPUT, 20_000 * BloomFilter.WANTED_BITS_PER_KEY / Long.SIZE, words::add);
        builder.accept(keys(LongStream.range(0, 20_000)));
        builder.finish();
        BloomFilter filter = new BloomFilter(INPUT.keyTypes(), new JoinTable(BloomFilter.WORDS, words));

        assertThat(filter.keep(keys(LongStream.range(0, 20_000)), List.of(0)).size())
                .isEqualTo(20_000);
        assertThat(filter.keep(keys(LongStream.range(20_000, 120_000)), List.of(0))
                        .size())
                .isLessThan(1000);
    }

    @Test
    void keysThatOneRunOfASortedInputHoldsAreNotHot() {
        KeySample sorted =
                new KeySample(List.of(keys(LongStream.range(0, 96_000).map(row -> row / 300))), 1000, 320, true);
        KeyHistogram histogram = new KeyHistogram(INPUT.keyTypes(), sorted, KeySample.EMPTY);

        assertThat(histogram.side(Side.LEFT).isClustered()).isTrue();
        assertThat(new SplitPlanner(histogram, JoinType.LEFT, false)
                        .plan(16, 1, Side.RIGHT)
                        .isEven())
                .isTrue();
    }

    private static Batch keys(LongStream keys) {
        long[] values = keys.toArray();
        return new Batch(values.length, List.of(new LongColumn(values.length, values, null)));
    }

    private static Expr condition() {
        Expr sum = Expressions.call(
                "+", List.of(new Expr.ColumnRef(1, "a", DataType.BIGINT), new Expr.ColumnRef(3, "b", DataType.BIGINT)));
        Expr remainder = Expressions.call("%", List.of(sum, new Expr.Literal((long) MODULUS, DataType.BIGINT)));
        return Expressions.call("=", List.of(remainder, new Expr.Literal(0L, DataType.BIGINT)));
    }

    /** Each key, and null, has no row, one, a few or many. */
    private static List<List<Object>> rows(Random random) {
        List<List<Object>> rows = new ArrayList<>();
        for (long key = 0; key <= KEYS; key++) {
            for (int row = List.of(0, 1, 3, 90).get(random.nextInt(4)); row > 0; row--) {
                rows.add(Arrays.asList(key == KEYS ? null : key, (long) random.nextInt(100_000)));
            }
        }
        Collections.shuffle(rows, random);
        return rows;
    }

    /** Either real rows, each standing for many, or keys that the input may not hold at all. */
    private static KeySample sample(Random random, List<List<Object>> rows) {
        boolean real = random.nextBoolean();
        Batch keys = real
                ? batch(rows.subList(0, random.nextInt(rows.size() + 1))).select(List.of(0))
                : keys(random.longs(random.nextInt(12), 0, KEYS));
        return new KeySample(List.of(keys), 500, Integer.MAX_VALUE, real);
    }

    private static Batch batch(List<List<Object>> rows) {
        return new Batch(
                rows.size(),
                IntStream.range(0, 2)
                        .mapToObj(column -> Values.column(
                                DataType.BIGINT,
                                rows.stream().map(row -> row.get(column)).toList()))
                        .toList());
    }

    private List<List<Object>> join(
            JoinSpec spec, SplitPlan plan, List<List<Object>> left, List<List<Object>> right, long limit)
            throws IOException {
        List<List<Object>> result = new ArrayList<>();
        BatchSink results = batch ->
                result.addAll(Values.rows(Collections.nCopies(spec.output().size(), DataType.BIGINT), batch));
        Configuration conf = new Configuration(false);
        conf.set(MRConfig.LOCAL_DIR, folder.toString());
        try (SpillSpace space = new SpillSpace(conf, SpillFolders.of(conf), () -> {}, new Metrics())) {
            shuffle(
                    plan,
                    left,
                    right,
                    (side, split, writers) ->
                            new JoinRouter(spec, side, plan, split, writers.apply(TYPES), new Metrics()),
                    bucket -> new BucketJoin(
                            spec, plan.duties(bucket, spec.type()), plan.buildSide(bucket), limit, space, results));
            if (plan.needsCopyCheck()) {
                CopyCheck check = new CopyCheck(spec, plan);
                List<Batch> verdicts = new ArrayList<>();
                shuffle(
                        plan,
                        left,
                        right,
                        (side, split, writers) -> check.openRouter(side, split, writers, new Metrics()),
                        bucket -> check.openCell(bucket, limit, space, verdicts::add));
                BucketJoin padding = new BucketJoin(
                        check.suspectsNotCleared(), Duties.of(JoinType.ANTI), Side.RIGHT, limit, space, results);
                for (Batch batch : verdicts) {
                    padding.addBuild(batch.select(List.of(5)));
                }
                for (Batch batch : verdicts) {
                    if (!batch.column(4).isNull(0)) {
                        padding.addProbe(batch.select(List.of(0, 1, 2, 3, 4)));
                    }
                }
                padding.end();
            }
        }
        return result;
    }

    private static void shuffle(
            SplitPlan plan,
            List<List<Object>> left,
            List<List<Object>> right,
            Routers routers,
            IntFunction<BucketJoin> joins)
            throws IOException {
        Routed routed = new Routed(new HashMap<>(), new HashMap<>());
        for (Side side : Side.values()) {
            List<List<Object>> rows = side.of(left, right);
            BlockSink blocks = (bucket, block, length) -> side.of(routed.left(), routed.right())
                    .computeIfAbsent(bucket, unused -> new ArrayList<>())
                    .add(new BlockDecoder().decode(block));
            for (int split = 0; split < 3; split++) {
                BatchSink router = routers.open(
                        side, split, types -> new BucketWriter(types, plan.bucketCount(), ByteSize.MIB, blocks));
                router.accept(batch(rows.subList(rows.size() * split / 3, rows.size() * (split + 1) / 3)));
                router.finish();
            }
        }
        Set<Integer> buckets = new TreeSet<>(routed.left().keySet());
        buckets.addAll(routed.right().keySet());
        for (int bucket : buckets) {
            BucketJoin join = joins.apply(bucket);
            Side build = plan.buildSide(bucket);
            for (Batch batch : build.of(routed.left(), routed.right()).getOrDefault(bucket, List.of())) {
                join.addBuild(batch);
            }
            for (Batch batch : build.of(routed.right(), routed.left()).getOrDefault(bucket, List.of())) {
                join.addProbe(batch);
            }
            join.end();
        }
    }

    private static List<List<Object>> nestedLoops(JoinSpec spec, List<List<Object>> left, List<List<Object>> right) {
        JoinType type = spec.type();
        List<List<Object>> result = new ArrayList<>();
        for (List<Object> l : left) {
            List<List<Object>> matches =
                    right.stream().filter(r -> match(spec, l, r)).toList();
            if (type == JoinType.SEMI || type == JoinType.ANTI) {
                result.addAll(matches.isEmpty() == (type == JoinType.ANTI) ? List.of(l) : List.of());
            } else if (matches.isEmpty() && (type == JoinType.LEFT || type == JoinType.FULL)) {
                result.add(Arrays.asList(l.get(0), l.get(1), null, null));
            } else {
                matches.forEach(r -> result.add(Arrays.asList(l.get(0), l.get(1), r.get(0), r.get(1))));
            }
        }
        for (List<Object> r : right) {
            if ((type == JoinType.RIGHT || type == JoinType.FULL)
                    && left.stream().noneMatch(l -> match(spec, l, r))) {
                result.add(Arrays.asList(null, null, r.get(0), r.get(1)));
            }
        }
        return result;
    }

    private static boolean match(JoinSpec spec, List<Object> left, List<Object> right) {
        return left.get(0) != null
                && left.get(0).equals(right.get(0))
                && (spec.condition() == null || ((Long) left.get(1) + (Long) right.get(1)) % MODULUS == 0);
    }

    private static List<String> sorted(List<List<Object>> rows) {
        return rows.stream().map(String::valueOf).sorted().toList();
    }
}
