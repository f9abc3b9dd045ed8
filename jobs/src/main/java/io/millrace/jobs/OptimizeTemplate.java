package io.millrace.jobs;

import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.RunRecord;
import io.millrace.formats.FileFormat;
import io.millrace.formats.Table;
import io.millrace.formats.delta.DeltaOptimization;
import io.millrace.formats.delta.DeltaTable;
import io.millrace.formats.layout.CopyOptimization;
import io.millrace.formats.layout.Optimization;
import io.millrace.formats.layout.Rewrite;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.jobs.lower.Lowering;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.jobs.plan.Plans;
import io.millrace.jobs.sql.QueryPlanner;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Packs a table's small files into large ones, or clusters its rows by some columns. A Delta table is changed in place.
 * A folder of Parquet files needs an {@link #output} for the copy. {@link #where} chooses partitions.
 */
public final class OptimizeTemplate extends Template<OptimizeTemplate> {
    /** The decision in the record that says what was done. */
    public static final String OUTCOME = Optimization.OUTCOME;

    private final String table;
    private List<String> zOrder = List.of();
    private long targetBytes = Optimization.DEFAULT_TARGET_BYTES;

    OptimizeTemplate(Configuration conf, String table) {
        super(conf, "optimize");
        this.table = table;
    }

    /** Puts rows that are near in all of these columns into the same files and pages. */
    public OptimizeTemplate zOrder(List<String> columns) {
        zOrder = List.copyOf(columns);
        return this;
    }

    /** The size to aim at for each file: 256 MB by default. */
    public OptimizeTemplate targetSize(long bytes) {
        if (bytes < ByteSize.KIB) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "--target-size must be at least 1k. Give one such as 256m.");
        }
        targetBytes = bytes;
        return this;
    }

    @Override
    public RunRecord run(ResultHandler handler) {
        throw new MillraceException(
                ErrorCode.INVALID_OPTION, "optimize returns no rows. Call run() without a handler.");
    }

    @Override
    OptimizeTemplate self() {
        return this;
    }

    @Override
    PlanNode plan(Inputs inputs) throws IOException {
        if (select() != null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "optimize keeps every column. Use convert to select some.");
        }
        return Plans.readAll(inputs.open(List.of(table)));
    }

    @Override
    OutputTarget target() {
        OutputTarget given = super.target();
        return given != null ? given : new OutputTarget(new Path(table), OutputMode.APPEND, false, false, false);
    }

    @Override
    Writing writing(Configuration conf, OutputTarget target) {
        boolean copies = super.target() != null;
        return new Writing() {
            @Override
            public Publisher begin(PlanNode plan, Inputs inputs, Attendant run) throws IOException {
                return optimization(conf, inputs, target, copies).begin(run);
            }

            @Override
            public void explain(PlanNode plan, Inputs inputs, Lowering lowering) throws IOException {
                Optimization optimization = optimization(conf, inputs, target, copies);
                Optional<Rewrite> rewrite = optimization.plan();
                if (rewrite.isPresent()) {
                    lowering.rewrite(rewrite.get(), optimization.layout(), target.path());
                }
            }
        };
    }

    private Optimization optimization(Configuration conf, Inputs inputs, OutputTarget target, boolean copies)
            throws IOException {
        Table opened = inputs.tables().get(0);
        String where = where();
        Optimization.Request request = new Optimization.Request(
                zOrder, where == null ? null : QueryPlanner.condition(opened, where, "--where"), targetBytes);
        if (opened instanceof DeltaTable delta) {
            if (copies) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        table + " is a Delta table, which is optimized in place. Leave out -o.");
            }
            return new DeltaOptimization(conf, delta, request, target);
        }
        if (!copies || target.write().format() != FileFormat.PARQUET) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    table
                            + " is no Delta table, so it cannot change in place. Name a folder for a copy in Parquet with -o.");
        }
        return new CopyOptimization(conf, opened, inputs.paths(), request, target);
    }
}
