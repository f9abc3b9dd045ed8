package io.millrace.skewjoin;

import io.millrace.columnar.batch.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Turns a histogram into a {@link SplitPlan} that loads all reducers alike. A key costs its rows on each side plus the
 * rows that it produces. A wrong estimate costs time, never rows.
 */
public final class SplitPlanner {
    /** Keys are cut into cells of at most this share of a reducer's load, which bounds the error of packing them. */
    private static final double CELL_SHARE = 1.0 / 8;

    /** A key of this share of a reducer's load is placed by its cost, not by its hash. */
    private static final double PLANNED_SHARE = 1.0 / 32;

    private static final double MIN_CELL_ROWS = 64;

    private final KeyHistogram histogram;
    private final KeyHistogram.Counts left;
    private final KeyHistogram.Counts right;
    private final JoinType type;

    /** A plan, with the loads that it should give: each is a reducer's rows in plus rows out. */
    public record Result(SplitPlan plan, List<HotKey> hotKeys, double busiestOverMean, double busiestOverMeanUnsplit) {}

    /** A key that is split over more than one reducer. {@code index} is its place among the plan's keys. */
    public record HotKey(int index, double leftRows, double rightRows, SplitPlan.Grid grid) {}

    private record Shape(int key, int leftParts, int rightParts, double cellCost) {}

    public SplitPlanner(KeyHistogram histogram, JoinType type) {
        this.histogram = histogram;
        this.left = histogram.side(Side.LEFT);
        this.right = histogram.side(Side.RIGHT);
        this.type = type;
    }

    /** The rows that the join should produce. */
    public double estimatedOutputRows() {
        return outputRows(frequentKeys());
    }

    public Result plan(int reducers, int minBucketsPerReducer, Side buildSide) {
        List<Integer> frequent = frequentKeys();
        double total = shuffledRows(Side.LEFT) + shuffledRows(Side.RIGHT) + outputRows(frequent);
        double mean = Math.max(total / reducers, 1);
        double threshold = Math.max(mean * PLANNED_SHARE, MIN_CELL_ROWS);
        List<Shape> shapes = frequent.stream()
                .filter(key -> reducers > 1 && cost(key) > threshold)
                .filter(key -> cost(left.rowsAtLeast(key), right.rowsAtLeast(key)) > threshold / 2)
                .map(key -> shape(key, (int)
                        Math.min(reducers, Math.ceil(cost(key) / Math.max(mean * CELL_SHARE, MIN_CELL_ROWS)))))
                .sorted(Comparator.comparingDouble(Shape::cellCost).reversed())
                .toList();
        if (shapes.isEmpty()) {
            return new Result(SplitPlan.unsplit(reducers, minBucketsPerReducer, buildSide), List.of(), 1, 1);
        }

        // Hashed buckets fill the gaps that the planned keys leave, so there must be enough of them.
        int hashBuckets = reducers * Math.max(minBucketsPerReducer, Math.max(4, Math.min(16, 4096 / reducers)));
        int cells = shapes.stream()
                .mapToInt(shape -> shape.leftParts() * shape.rightParts())
                .sum();
        Packing packing = new Packing(reducers, hashBuckets + cells);
        List<SplitPlan.Grid> grids = new ArrayList<>();
        List<HotKey> hotKeys = new ArrayList<>();
        int nextBucket = hashBuckets;
        double hashedCost = total;
        double largestCost = 0;
        for (Shape shape : shapes) {
            double leftRows = left.rows(shape.key());
            double rightRows = right.rows(shape.key());
            Side smaller = leftRows / shape.leftParts() < rightRows / shape.rightParts() ? Side.LEFT : Side.RIGHT;
            SplitPlan.Grid grid = new SplitPlan.Grid(nextBucket, shape.leftParts(), shape.rightParts(), smaller);
            if (grid.cells() > 1) {
                hotKeys.add(new HotKey(grids.size(), leftRows, rightRows, grid));
            }
            grids.add(grid);
            packing.placeApart(nextBucket, grid.cells(), shape.cellCost());
            nextBucket += grid.cells();
            hashedCost -= cost(shape.key());
            largestCost = Math.max(largestCost, cost(shape.key()));
        }
        for (int bucket = 0; bucket < hashBuckets; bucket++) {
            packing.placeApart(bucket, 1, Math.max(hashedCost, 1) / hashBuckets);
        }
        hotKeys.sort(Comparator.comparingDouble((HotKey key) -> cost(key.leftRows(), key.rightRows()))
                .reversed());
        Batch keys = histogram.keys(shapes.stream().mapToInt(Shape::key).toArray());
        return new Result(
                new SplitPlan(hashBuckets, buildSide, grids, SplitPlan.encode(keys), packing.reducerOfBucket()),
                hotKeys,
                packing.busiestOverMean(),
                (largestCost + (total - largestCost) / reducers) / mean);
    }

    /** The keys whose own size the sample can tell. */
    private List<Integer> frequentKeys() {
        List<Integer> frequent = new ArrayList<>();
        for (int key = 0; key < histogram.size(); key++) {
            if (left.rows(key) > 1 || right.rows(key) > 1) {
                frequent.add(key);
            }
        }
        return frequent;
    }

    private double shuffledRows(Side side) {
        KeyHistogram.Counts counts = histogram.side(side);
        return counts.totalRows() - (type.preserves(side) ? 0 : counts.nullRows());
    }

    /** Rows outside the frequent keys are taken to join as a foreign key does: one match for each row of the larger side. */
    private double outputRows(List<Integer> frequent) {
        double output = type.preserves(Side.LEFT) ? left.nullRows() : 0;
        double otherLeft = left.totalRows() - left.nullRows();
        double otherRight = right.totalRows() - right.nullRows();
        for (int key : frequent) {
            output += outputRows(left.rows(key), right.rows(key));
            otherLeft -= left.rows(key);
            otherRight -= right.rows(key);
        }
        return output + Math.max(0, Math.max(otherLeft, otherRight));
    }

    private double outputRows(double leftRows, double rightRows) {
        return leftRows * (type.preserves(Side.LEFT) ? Math.max(rightRows, 1) : rightRows);
    }

    private double cost(int key) {
        return cost(left.rows(key), right.rows(key));
    }

    private double cost(double leftRows, double rightRows) {
        return leftRows + rightRows + outputRows(leftRows, rightRows);
    }

    /** The grid of this many cells that copies the fewest rows. */
    private Shape shape(int key, int cells) {
        double leftRows = left.rows(key);
        double rightRows = right.rows(key);
        // A cell cannot tell whether a copied row matched elsewhere, unless the sample has already shown a match.
        int mostRightParts = type.preserves(Side.LEFT) && !right.saw(key) ? 1 : cells;
        int best = 1;
        for (int rightParts = 2; rightParts <= mostRightParts; rightParts++) {
            if (cells % rightParts == 0
                    && leftRows * rightParts + rightRows * cells / rightParts
                            < leftRows * best + rightRows * cells / best) {
                best = rightParts;
            }
        }
        double copiedRows = leftRows * best + rightRows * cells / best;
        return new Shape(key, cells / best, best, (copiedRows + outputRows(leftRows, rightRows)) / cells);
    }
}
