package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.block.EncodedRows;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.sort.SortKey;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Rewrite;
import io.millrace.jobs.plan.Exprs;
import io.millrace.jobs.stage.Output;
import io.millrace.jobs.stage.RangeShuffle;
import io.millrace.jobs.stage.Step;
import java.util.List;

/** Lowers a rewrite: to maps alone if it only packs, and otherwise to a sort whose ranges end where files do. */
final class RewriteLowering {
    private RewriteLowering() {}

    static Output.Files files(Rewrite rewrite, WriteOptions write) {
        int fileColumn = rewrite.schema().size() - (rewrite.clusters() ? 2 : 1);
        return new Output.Files(
                new Schema(rewrite.schema().fields().subList(0, fileColumn + 1)), write, List.of(fileColumn));
    }

    /** The flow reads all of the rewrite. The result has the data and the file's number, each file's rows together. */
    static Flow lower(Rewrite rewrite, Flow input, Sizing sizing) {
        if (!rewrite.clusters()) {
            return input.named("compact");
        }
        Schema schema = rewrite.schema();
        int keyColumn = schema.size() - 1;
        Estimate size = input.estimate();
        Sizing.Choice choice = sizing.reducers(size.bytes());
        int reducers = (int) Math.max(1, Math.min(choice.value(), rewrite.files()));

        int bucketsPerReducer = sizing.bucketsToSort(size, reducers);
        long[] bounds = rewrite.bounds(reducers, bucketsPerReducer);
        RangeShuffle shuffle = new RangeShuffle(
                schema.types(),
                List.of(new SortKey(keyColumn, DataType.BIGINT, false, true)),
                EncodedRows.of(new Batch(bounds.length, List.of(new LongColumn(bounds.length, bounds, null)))),
                reducers,
                reducers * bucketsPerReducer);
        List<Expr> kept = Exprs.columns(schema).subList(0, keyColumn);
        return Flow.shuffling(List.of(input), shuffle, choice.reason() + "; at most one for each new file", size)
                .then(new Step.Project(kept), size.project(kept))
                .named("cluster");
    }
}
