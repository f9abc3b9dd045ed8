package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import io.millrace.core.PlanFacts;
import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockSplit;
import io.millrace.jobs.stage.ValuesSplit;
import java.io.IOException;
import java.util.List;

/** What the maps of one input read. */
interface Source {
    long storedBytes();

    List<Split> splits(long targetBytes) throws IOException;

    String describe();

    /** The files that its maps will open, where their number counts beside their bytes. */
    default long filesToOpen() {
        return 0;
    }

    /** What stays the same from one night's run to the next. */
    String identity();

    /** Some columns of a user's table. */
    record OfTable(PlanNode.Read read, Scan scan, boolean isFiltered, List<PlanFacts.ColumnUse> uses)
            implements Source {
        @Override
        public long storedBytes() {
            return scan.storedBytes();
        }

        @Override
        public long filesToOpen() {
            return scan.filesToOpen();
        }

        @Override
        public List<Split> splits(long targetBytes) throws IOException {
            return scan.splits(targetBytes);
        }

        @Override
        public String describe() {
            String columns = read.columns().isEmpty()
                    ? "no column"
                    : String.join(", ", read.schema().names());
            return "read " + columns + " of " + read.table().name() + ": " + scan.describe();
        }

        @Override
        public String identity() {
            return read.table().name().replaceAll("\\d+", "0") + read.schema();
        }
    }

    /** The result of an earlier stage. */
    record OfStage(int stageNumber, StageResult result, String identity) implements Source {
        @Override
        public long storedBytes() {
            return result.isEstimate() ? result.blockBytes() : new BlockSplit(result.files()).storedBytes();
        }

        @Override
        public List<Split> splits(long targetBytes) {
            return BlockSplit.combine(result.files(), targetBytes);
        }

        @Override
        public String describe() {
            return "read the result of stage " + stageNumber
                    + (result.isEstimate() ? " (its size, and so this stage's, is an estimate)" : "");
        }
    }

    /** Another source for a single map, which is expected to read so many of its bytes. */
    record Undivided(Source source, long storedBytes) implements Source {
        @Override
        public List<Split> splits(long targetBytes) throws IOException {
            return source.splits(Long.MAX_VALUE);
        }

        @Override
        public String describe() {
            return source.describe();
        }

        @Override
        public String identity() {
            return "the start of " + source.identity();
        }
    }

    /** Constant rows. */
    record OfValues(int rows, ValuesSplit split) implements Source {
        static Flow flow(PlanNode.Values values) {
            List<DataType> types = values.schema().types();
            BatchBuffer rows = new BatchBuffer(types);
            values.rows().forEach(row -> rows.add(new Projection(row).apply(new Batch(1, List.of()))));
            int count = rows.rows();
            return Flow.reading(
                    new OfValues(count, new ValuesSplit(EncodedRows.of(rows.drain(column -> column)))),
                    Estimate.guess(count, types));
        }

        @Override
        public long storedBytes() {
            return split.storedBytes();
        }

        @Override
        public List<Split> splits(long targetBytes) {
            return rows == 0 ? List.of() : List.of(split);
        }

        @Override
        public String describe() {
            return rows == 1 ? "1 constant row" : rows + " constant rows";
        }

        @Override
        public String identity() {
            return describe();
        }
    }
}
