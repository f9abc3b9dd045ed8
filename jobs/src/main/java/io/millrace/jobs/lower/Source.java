package io.millrace.jobs.lower;

import io.millrace.formats.Scan;
import io.millrace.formats.Split;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.stage.BlockSplit;
import java.io.IOException;
import java.util.List;

/** What the maps of one input read. */
interface Source {
    long storedBytes();

    List<Split> splits(long targetBytes) throws IOException;

    String describe();

    /** Some columns of a user's table. */
    record OfTable(PlanNode.Read read, Scan scan) implements Source {
        @Override
        public long storedBytes() {
            return scan.storedBytes();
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
    }

    /** The result of an earlier stage. */
    record OfStage(int stageNumber, StageResult result) implements Source {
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
}
