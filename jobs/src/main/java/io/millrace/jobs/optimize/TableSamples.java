package io.millrace.jobs.optimize;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.RowFilter;
import io.millrace.columnar.hash.KeyTable;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Parallel;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.plan.PlanNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.hadoop.conf.Configuration;

/** What file statistics and small samples say of a table. Each fact is read once, and only when it is asked for. */
final class TableSamples {
    private static final int SAMPLE_ROWS = 32_768;
    /** A run costs a page of each column. A larger scan is sampled in a few long runs instead of hundreds. */
    private static final long FINELY_SAMPLED_ROWS = 500_000;

    private static final int LONG_RUNS = 12;

    private final Configuration conf;
    private final Map<List<?>, Double> known = new HashMap<>();

    private interface Fact {
        double read() throws IOException;
    }

    TableSamples(Configuration conf) {
        this.conf = conf;
    }

    /** The rows that are left after skipping. */
    double rows(PlanNode.Read read) {
        return fact(read, "rows", () ->
                        (double) read.table().scan(List.of(), read.skipFilter()).rows())
                .orElse(1);
    }

    OptionalDouble keptShare(PlanNode.Read read, Expr condition) {
        Expr overTable = Exprs.renumber(condition, read.columns()::get);
        return fact(read, overTable, () -> {
            List<Integer> columns = List.copyOf(Exprs.used(List.of(overTable)));
            RowFilter filter = new RowFilter(Exprs.renumber(overTable, columns::indexOf));
            double sampled = 0;
            double kept = 0;
            for (Batch batch : sample(read, columns)) {
                sampled += batch.size();
                kept += filter.select(batch).length;
            }
            return Math.max(kept, 0.5) / Math.max(sampled, 1);
        });
    }

    /**
     * Deals the sample's runs into two halves, and judges by the values that both have, as one counts fish by catching
     * some twice. Equal values that lie together, as they do in sorted files, do not mislead that.
     */
    double distinct(PlanNode.Read read, int column) {
        int ofTable = read.columns().get(column);
        DataType type = read.table().schema().field(ofTable).type();
        double rows = rows(read);
        if (type.isNested()) {
            return rows;
        }
        return fact(read, ofTable, () -> {
                    KeyTable values = new KeyTable(List.of(type), 0);
                    BitSet[] halves = {new BitSet(), new BitSet()};
                    List<Batch> sample = sample(read, List.of(ofTable));
                    double sampled = 0;
                    for (int run = 0; run < sample.size(); run++) {
                        sampled += sample.get(run).size();
                        Arrays.stream(values.add(sample.get(run))).forEach(halves[run % 2]::set);
                    }
                    double first = halves[0].cardinality();
                    double second = halves[1].cardinality();
                    double inBoth = first + second - values.size();
                    double atMost = values.size() * Math.max(1, rows / Math.max(sampled, 1));
                    return inBoth == 0 ? atMost : Math.min(atMost, first * second / inBoth);
                })
                .orElse(rows);
    }

    private List<Batch> sample(PlanNode.Read read, List<Integer> columns) throws IOException {
        Scan scan = read.table().scan(columns, read.skipFilter());
        List<Split> runs = scan.isCertain() && scan.rows() > FINELY_SAMPLED_ROWS
                ? scan.splits(scan.storedBytes() / LONG_RUNS + 1)
                : List.of();
        if (runs.size() < LONG_RUNS / 2 || runs.size() > 2 * LONG_RUNS) {
            return scan.sample(SAMPLE_ROWS);
        }
        List<Optional<Batch>> firsts = Parallel.map(runs, Runtime.getRuntime().availableProcessors(), run -> {
            try (BatchReader reader = run.open(conf)) {
                return Optional.ofNullable(reader.next());
            }
        });
        return firsts.stream().flatMap(Optional::stream).toList();
    }

    /** Absent if the sample holds bad data. Whether that fails the query is for the stage that reads it to find. */
    private OptionalDouble fact(PlanNode.Read read, Object name, Fact fact) {
        List<?> key = List.of(read.table(), Optional.ofNullable(read.skipFilter()), name);
        try {
            Double value = known.get(key);
            if (value == null) {
                value = fact.read();
                known.put(key, value);
            }
            return OptionalDouble.of(value);
        } catch (IOException failure) {
            throw MillraceException.from(failure);
        } catch (MillraceException failure) {
            if (failure.code().kind() != ErrorCode.Kind.DATA) {
                throw failure;
            }
            return OptionalDouble.empty();
        }
    }
}
