package io.millrace.combiners;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.hash.KeyHasher;
import io.millrace.columnar.shuffle.SpillSpace;
import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A GROUP BY on both sides of a shuffle. Its aggregates are sorted into lanes by what they need of the rows: partial
 * states, the distinct values of some arguments, or every value. Lanes share one scan and one shuffle, and their states
 * meet again in the reducer.
 *
 * <p>With several lanes, a shuffled row has the columns of them all, null but for its own, and last its lane's number.
 */
public final class Lanes {
    /** A lane is a turn in the shuffle's key. */
    private static final int MAX_LANES = 256;

    private final List<Lane> lanes;
    private final Aggregation merged;
    private final List<Integer> resultColumns;
    private final SideBySide shuffled;
    private final SideBySide states;

    /** Calls that need the same share a lane. Those that only fold have no operands here. */
    private record Need(List<Operand> operands, boolean distinct, boolean everyValue) {
        static Need of(AggregateCall call) {
            boolean distinct = Aggregates.needsDistinctValues(call);
            boolean everyValue = Aggregates.isExactPercentile(call);
            return new Need(distinct || everyValue ? Aggregates.operands(call) : List.of(), distinct, everyValue);
        }

        Lane lane(List<Operand> keys, List<AggregateCall> calls) {
            if (everyValue) {
                return new PercentileLane(keys, operands.get(0), distinct, calls);
            }
            return distinct ? new DistinctLane(keys, operands, calls) : new StateLane(Aggregation.of(keys, calls));
        }
    }

    /** A reducer's work on one bucket. */
    public interface Bucket {
        /** All rows of one lane come together. */
        void add(int lane, Batch rows) throws IOException;

        /** Pushes what the bucket gives, without finishing the sink. */
        void end() throws IOException;
    }

    private Lanes(List<Lane> lanes, Aggregation merged, List<Integer> resultColumns) {
        this.lanes = lanes;
        this.merged = merged;
        this.resultColumns = resultColumns;
        shuffled = new SideBySide(keyCount(), lanes.stream().map(Lane::types).toList());
        states = new SideBySide(
                keyCount(),
                lanes.stream().map(lane -> lane.aggregation().stateTypes()).toList());
    }

    public static Lanes of(Aggregation.Spec spec) {
        List<Operand> keys = Lane.unfiltered(spec.keys());
        Map<Need, List<Integer>> callsOfNeed = new LinkedHashMap<>();
        for (int call = 0; call < spec.calls().size(); call++) {
            callsOfNeed
                    .computeIfAbsent(Need.of(spec.calls().get(call)), need -> new ArrayList<>())
                    .add(call);
        }
        if (callsOfNeed.size() > MAX_LANES) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "One aggregate can have fewer than " + MAX_LANES + " different arguments of DISTINCT, median and"
                            + " percentile. Split it into several runs.");
        }
        List<Lane> lanes = new ArrayList<>();
        List<Integer> callOrder = new ArrayList<>();
        callsOfNeed.forEach((need, calls) -> {
            lanes.add(need.lane(keys, calls.stream().map(spec.calls()::get).toList()));
            callOrder.addAll(calls);
        });
        if (lanes.isEmpty()) {
            lanes.add(new StateLane(Aggregation.of(keys, List.of())));
        }
        List<Integer> resultColumns = new ArrayList<>(SideBySide.range(0, keys.size()));
        for (int call = 0; call < callOrder.size(); call++) {
            resultColumns.add(keys.size() + callOrder.indexOf(call));
        }
        return new Lanes(
                lanes,
                Aggregation.sideBySide(lanes.stream().map(Lane::aggregation).toList()),
                resultColumns);
    }

    /** The one lane of a second shuffle, whose rows are the states that this one's buckets give. */
    public Lanes merging() {
        return new Lanes(List.of(new StateLane(merged)), merged, resultColumns);
    }

    public int count() {
        return lanes.size();
    }

    public List<DataType> keyTypes() {
        return merged.keyTypes();
    }

    /** The columns of a shuffled row. */
    public List<DataType> types() {
        return count() == 1
                ? shuffled.types()
                : Stream.concat(shuffled.types().stream(), Stream.of(DataType.INT))
                        .toList();
    }

    /** Whether a map can send fewer rows than it reads. */
    public boolean combines() {
        return lanes.stream().anyMatch(lane -> lane.memoryWeight() > 0);
    }

    /** Whether a map sends no more than a state for each group. */
    public boolean sendsOnlyStates() {
        return lanes.stream().allMatch(StateLane.class::isInstance);
    }

    /** Whether a group's rows may go to several reducers, at the price of merging their states afterwards. */
    public boolean canSpreadGroups() {
        return lanes.stream().anyMatch(lane -> lane.meetingColumns() > keyCount());
    }

    public List<Decision> decisions() {
        return lanes.stream().map(Lane::decision).toList();
    }

    /** Turns input rows into those that are shuffled. */
    public BatchSink openMap(long limitBytes, Metrics metrics, BatchSink next) {
        int weights = Math.max(1, lanes.stream().mapToInt(Lane::memoryWeight).sum());
        List<BatchSink> sinks = new ArrayList<>();
        for (Lane lane : lanes) {
            int number = sinks.size();
            sinks.add(lane.openMap(
                    limitBytes / weights * lane.memoryWeight(), metrics, rows -> next.accept(labelled(number, rows))));
        }
        return new BatchSink() {
            @Override
            public void accept(Batch rows) throws IOException {
                for (BatchSink sink : sinks) {
                    sink.accept(rows);
                }
            }

            @Override
            public void finish() throws IOException {
                for (BatchSink sink : sinks) {
                    sink.finish();
                }
                next.finish();
            }
        };
    }

    private Batch labelled(int lane, Batch rows) {
        if (count() == 1) {
            return rows;
        }
        long[] numbers = new long[rows.size()];
        Arrays.fill(numbers, lane);
        List<Column> columns = new ArrayList<>(shuffled.widen(lane, rows).columns());
        columns.add(new LongColumn(numbers.length, numbers, null));
        return new Batch(rows.size(), columns);
    }

    /**
     * Gives each shuffled row its bucket times {@link #count()}, plus its lane. Unless groups are spread, a bucket has
     * whole groups.
     */
    public Function<Batch, int[]> router(int buckets, boolean spreadGroups) {
        List<Function<Batch, int[]>> routers = new ArrayList<>();
        for (Lane lane : lanes) {
            int number = routers.size();
            List<Integer> hashed = SideBySide.range(0, spreadGroups ? lane.meetingColumns() : keyCount());
            KeyHasher hasher = new KeyHasher(lane.types().subList(0, hashed.size()), 0, buckets);
            routers.add(rows -> hasher.buckets(shuffled.narrow(number, rows).select(hashed)));
        }
        return count() == 1 ? routers.get(0) : rows -> route(rows, routers);
    }

    private int[] route(Batch rows, List<Function<Batch, int[]>> routers) {
        long[] laneOfRow = ((LongColumn) rows.column(shuffled.types().size())).values();
        int[] routes = new int[rows.size()];
        int row = 0;
        // A batch is of one lane, unless something on its way here has joined batches.
        while (row < routes.length) {
            int lane = (int) laneOfRow[row];
            int[] buckets = routers.get(lane).apply(rows);
            for (; row < routes.length && laneOfRow[row] == lane; row++) {
                routes[row] = buckets[row] * count() + lane;
            }
        }
        return routes;
    }

    /** Gives one state for each group that has rows in the bucket. */
    public Bucket openBucket(long limitBytes, SpillSpace space, BatchSink sink) {
        boolean isMerged = count() == 1 && !canSpreadGroups();
        long mergingBytes = isMerged ? 0 : limitBytes / 3;
        BatchSink unfinished = found -> sink.accept(found);
        BatchSink merging = isMerged ? unfinished : new BucketAggregator(merged, mergingBytes, space, unfinished);
        return new Bucket() {
            private int currentLane = -1;
            private BatchSink current = rows -> {};

            @Override
            public void add(int lane, Batch rows) throws IOException {
                if (lane != currentLane) {
                    current.finish();
                    currentLane = lane;
                    current = lanes.get(lane)
                            .openBucket(
                                    limitBytes - mergingBytes,
                                    space,
                                    found -> merging.accept(states.widen(lane, found)));
                }
                current.accept(shuffled.narrow(lane, rows));
            }

            @Override
            public void end() throws IOException {
                current.finish();
                merging.finish();
            }
        };
    }

    /** The keys and results of groups whose states are complete. */
    public Batch finish(Batch groups) {
        return merged.finish(groups).select(resultColumns);
    }

    /** The one row that an aggregate without keys gives for no input. */
    public Batch resultOfNoRows() {
        return finish(new Batch(
                1,
                merged.stateTypes().stream()
                        .map(type -> Columns.allNull(type, 1))
                        .toList()));
    }

    private int keyCount() {
        return merged.keyTypes().size();
    }
}
