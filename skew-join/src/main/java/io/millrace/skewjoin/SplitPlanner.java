package io.millrace.skewjoin;

import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.hash.KeyHasher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Turns a histogram into a {@link SplitPlan} that loads all reducers alike. A wrong estimate costs time, never rows. */
public final class SplitPlanner {
    /** Keys are cut into cells of at most this share of a reducer's load, which bounds the error of packing them. */
    private static final double CELL_SHARE = 1.0 / 16;

    /** A key of this share of a reducer's load is placed by its cost, not by its hash. */
    private static final double PLANNED_SHARE = 1.0 / 24;

    private static final double MIN_CELL_ROWS = 64;

    /** Hashing alone will do while the busiest reducer stays within this multiple of the mean. */
    private static final double EVEN_ENOUGH = 1.04;

    /** A copy check is one more job, so it must shorten the busiest reducer by this factor. */
    private static final double COPY_CHECK_GAIN = 1.1;

    /** Hashed buckets are packed as if they held this share of the work at least, in case the sample missed it. */
    private static final double MIN_HASHED_SHARE = 0.2;

    private final KeyHistogram histogram;
    private final KeyHistogram.Counts left;
    private final KeyHistogram.Counts right;
    private final JoinType type;
    private final JoinCosts costs;
    private final int[] frequent;

    /** A plan, with the loads that it and plain hashing should give. */
    public record Result(SplitPlan plan, List<HotKey> hotKeys, Loads loads, Loads unsplitLoads) {
        /** Whether hashing alone would have done. */
        public boolean isEven() {
            return plan.grids().isEmpty() && unsplitLoads.busiestOverMean() <= EVEN_ENOUGH;
        }
    }

    /** A key that is split over more than one reducer. {@code key} is its number in the histogram. */
    public record HotKey(int key, double leftRows, double rightRows, SplitPlan.Grid grid) {}

    private record Shape(int key, int leftParts, int rightParts, double cellCost) {}

    /** {@code hasCondition} says that rows with equal keys may fail to match. */
    public SplitPlanner(KeyHistogram histogram, JoinType type, boolean hasCondition) {
        this.histogram = histogram;
        this.left = histogram.side(Side.LEFT);
        this.right = histogram.side(Side.RIGHT);
        this.type = type;
        this.costs = new JoinCosts(type, hasCondition);
        this.frequent = histogram.frequentKeys();
    }

    /** The rows that the join should produce, at most. */
    public double estimatedOutputRows() {
        if (!type.returnsPairs()) {
            return left.totalRows();
        }
        double output = ordinaryOutput(frequent) + keptNullRows();
        for (int key : frequent) {
            output += costs.output(left.rows(key), right.rows(key));
        }
        return output;
    }

    /** The best plan, which may {@linkplain SplitPlan#needsCopyCheck() need a copy check}. */
    public Result plan(int reducers, int minBucketsPerReducer, Side buildSide) {
        Layout layout = new Layout(reducers, minBucketsPerReducer, buildSide);
        Result free = layout.plan(true);
        if (!free.plan().needsCopyCheck()) {
            return free;
        }
        Result unchecked = layout.plan(false);
        return free.loads().busiest() * COPY_CHECK_GAIN < unchecked.loads().busiest() ? free : unchecked;
    }

    Result planWithoutCopyCheck(int reducers) {
        return new Layout(reducers, 1, Side.RIGHT).plan(false);
    }

    private double cost(int key) {
        return costs.of(left.rows(key), right.rows(key));
    }

    private double keptNullRows() {
        return (type.preserves(Side.LEFT) ? left.nullRows() : 0) + (type.preserves(Side.RIGHT) ? right.nullRows() : 0);
    }

    private static double rowsOutside(KeyHistogram.Counts side, int[] keys) {
        double rows = side.totalRows() - side.nullRows();
        for (int key : keys) {
            rows -= side.rows(key);
        }
        return Math.max(0, rows);
    }

    /** Other keys are taken to join as a foreign key does: one match for each row of the larger side. */
    private double ordinaryOutput(int[] known) {
        if (!type.returnsPairs()) {
            return type == JoinType.SEMI ? rowsOutside(left, known) : 0;
        }
        double output = rowsOutside(left.totalRows() >= right.totalRows() ? left : right, known);
        for (Side side : Side.values()) {
            output = type.preserves(side) ? Math.max(output, rowsOutside(histogram.side(side), known)) : output;
        }
        return output;
    }

    /** The cost of everything but these keys. */
    private double ordinaryCost(int[] known) {
        return rowsOutside(left, known) + rowsOutside(right, known) + ordinaryOutput(known) + 2 * keptNullRows();
    }

    private double totalCost(int[] known) {
        return ordinaryCost(known)
                + Arrays.stream(known).mapToDouble(this::cost).sum();
    }

    /** The plans for one number of reducers. */
    private final class Layout {
        private final int reducers;
        private final int minBucketsPerReducer;
        private final Side buildSide;

        /** The frequent keys, but for those that may look costly by mere chance. */
        private final int[] known;

        private final double total;
        private final double plannedCost;

        Layout(int reducers, int minBucketsPerReducer, Side buildSide) {
            this.reducers = reducers;
            this.minBucketsPerReducer = minBucketsPerReducer;
            this.buildSide = buildSide;
            double costly = Math.max(totalCost(frequent) / reducers * PLANNED_SHARE, MIN_CELL_ROWS);
            this.known = Arrays.stream(frequent)
                    .filter(key ->
                            cost(key) <= costly || costs.of(left.rowsAtLeast(key), right.rowsAtLeast(key)) > costly / 4)
                    .toArray();
            this.total = totalCost(known);
            this.plannedCost = Math.max(total / reducers * PLANNED_SHARE, MIN_CELL_ROWS);
        }

        Result plan(boolean mayCheckCopies) {
            SplitPlan unsplit = SplitPlan.unsplit(reducers, minBucketsPerReducer, buildSide);
            Loads unsplitLoads =
                    Loads.of(reducers, unsplit.reducerOfBucket(), hashedCosts(unsplit.hashBuckets(), known));
            List<Shape> shapes = Arrays.stream(known)
                    .filter(key -> cost(key) > plannedCost)
                    .mapToObj(key -> shape(key, mayCheckCopies))
                    .sorted(Comparator.comparingDouble(Shape::cellCost).reversed())
                    .toList();
            if (reducers == 1 || (shapes.isEmpty() && unsplitLoads.busiestOverMean() <= EVEN_ENOUGH)) {
                return new Result(unsplit, List.of(), unsplitLoads, unsplitLoads);
            }
            return pack(shapes, unsplitLoads);
        }

        /** Cells go first and hashed buckets fill the gaps, so every reducer gets its share of both kinds of error. */
        private Result pack(List<Shape> shapes, Loads unsplitLoads) {
            int hashBuckets = reducers * Math.max(minBucketsPerReducer, Math.max(8, Math.min(16, 4096 / reducers)));
            int cells = shapes.stream()
                    .mapToInt(shape -> shape.leftParts() * shape.rightParts())
                    .sum();
            int[] hashedKeys =
                    Arrays.stream(known).filter(key -> cost(key) <= plannedCost).toArray();
            double[] costOfBucket = Arrays.copyOf(hashedCosts(hashBuckets, hashedKeys), hashBuckets + cells);
            double margin = Math.max(
                            0,
                            MIN_HASHED_SHARE * total
                                    - Arrays.stream(costOfBucket).sum())
                    / hashBuckets;

            Packing packing = new Packing(reducers, costOfBucket.length);
            List<SplitPlan.Grid> grids = new ArrayList<>();
            List<HotKey> hotKeys = new ArrayList<>();
            int nextBucket = hashBuckets;
            for (Shape shape : shapes) {
                SplitPlan.Grid grid = grid(shape, nextBucket);
                grids.add(grid);
                if (grid.cells() > 1) {
                    hotKeys.add(new HotKey(shape.key(), left.rows(shape.key()), right.rows(shape.key()), grid));
                }
                packing.placeApart(nextBucket, grid.cells(), shape.cellCost());
                Arrays.fill(costOfBucket, nextBucket, nextBucket + grid.cells(), shape.cellCost());
                nextBucket += grid.cells();
            }
            IntStream.range(0, hashBuckets)
                    .boxed()
                    .sorted(Comparator.comparingDouble((Integer bucket) -> -costOfBucket[bucket]))
                    .forEach(bucket -> packing.placeApart(bucket, 1, costOfBucket[bucket] + margin));

            hotKeys.sort(Comparator.comparingDouble((HotKey hot) -> -cost(hot.key())));
            byte[] keys = EncodedRows.of(
                            histogram.keys(shapes.stream().mapToInt(Shape::key).toArray()))
                    .blockFile();
            return new Result(
                    new SplitPlan(hashBuckets, buildSide, grids, keys, packing.reducerOfBucket()),
                    hotKeys,
                    Loads.of(reducers, packing.reducerOfBucket(), costOfBucket),
                    unsplitLoads);
        }

        /** The cost of each bucket when these known keys, and all unknown ones, are hashed. */
        private double[] hashedCosts(int buckets, int[] keys) {
            double[] costOfBucket = new double[buckets];
            Arrays.fill(costOfBucket, ordinaryCost(known) / buckets);
            int[] bucketOfKey = new KeyHasher(histogram.keyTypes(), 0, buckets).buckets(histogram.keys(keys));
            for (int i = 0; i < keys.length; i++) {
                costOfBucket[bucketOfKey[i]] += cost(keys[i]);
            }
            return costOfBucket;
        }

        /** Of the grids that have no more cells than the key deserves, the one whose cells are lightest. */
        private Shape shape(int key, boolean mayCheckCopies) {
            double leftRows = left.rows(key);
            double rightRows = right.rows(key);
            double cellCost = Math.max(total / reducers * CELL_SHARE, MIN_CELL_ROWS);
            int cells = (int) Math.min(reducers, Math.ceil(cost(key) / cellCost));
            // Splitting one side copies the other.
            int mostLeftParts = mayCopy(Side.RIGHT, mayCheckCopies) ? (int) Math.min(cells, Math.max(1, leftRows)) : 1;
            int mostRightParts = mayCopy(Side.LEFT, mayCheckCopies) ? (int) Math.min(cells, Math.max(1, rightRows)) : 1;
            Shape best = new Shape(key, 1, 1, cost(key));
            for (int rightParts = 1; rightParts <= mostRightParts; rightParts++) {
                int leftParts = Math.min(mostLeftParts, cells / rightParts);
                double cost = costs.of(Math.ceil(leftRows / leftParts), Math.ceil(rightRows / rightParts));
                best = cost < best.cellCost() ? new Shape(key, leftParts, rightParts, cost) : best;
            }
            return best;
        }

        private boolean mayCopy(Side side, boolean mayCheckCopies) {
            if (!type.returnsPairs()) {
                return side == Side.RIGHT;
            }
            return mayCheckCopies || !costs.hasCondition() || !type.preserves(side);
        }

        private SplitPlan.Grid grid(Shape shape, int firstBucket) {
            int key = shape.key();
            double leftRows = left.rows(key) / shape.leftParts();
            double rightRows = costs.shuffledRightRows(right.rows(key)) / shape.rightParts();
            return new SplitPlan.Grid(
                    firstBucket,
                    shape.leftParts(),
                    shape.rightParts(),
                    leftRows < rightRows ? Side.LEFT : Side.RIGHT,
                    padding(Side.LEFT, key, shape.rightParts()),
                    padding(Side.RIGHT, key, shape.leftParts()));
        }

        private SplitPlan.Padding padding(Side side, int key, int copies) {
            if (copies == 1) {
                return SplitPlan.Padding.BY_EVERY_CELL;
            }
            if (!type.preserves(side)) {
                return SplitPlan.Padding.NEEDLESS;
            }
            if (costs.hasCondition()) {
                return SplitPlan.Padding.BY_COPY_CHECK;
            }
            return histogram.side(side.other()).holds(key)
                    ? SplitPlan.Padding.NEEDLESS
                    : SplitPlan.Padding.BY_FIRST_COPY;
        }
    }
}
