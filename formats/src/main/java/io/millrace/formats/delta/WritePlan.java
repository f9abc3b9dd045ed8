package io.millrace.formats.delta;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputTarget;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a result joins a table, as far as that is known before the job.
 *
 * @param base the table as it was found, if there was one
 * @param definition the table's once the result is in it
 */
record WritePlan(OutputTarget target, @Nullable Snapshot base, TableDefinition definition, Scope scope) {
    /** Which of the table's rows the result replaces. */
    enum Scope {
        NOTHING,
        EVERYTHING,
        PARTITIONS_WRITTEN,
        CONDITION
    }

    /** Makes every refusal that does not depend on the rows. */
    static WritePlan of(OutputTarget target, Schema result, @Nullable Snapshot base) {
        SchemaFit.checkNames(result.fields());
        Scope scope = scopeOf(target);
        List<Integer> partitionColumns = target.partitionColumns(result);
        if (base == null) {
            return new WritePlan(target, null, TableDefinition.of(result, partitionColumns, null), scope);
        }
        checkAllowed(target, base, scope);
        TableDefinition table = base.definition();
        List<String> partitioning =
                table.schema().select(table.partitionColumns()).names();
        boolean keepsPartitioning = partitionColumns.isEmpty()
                || areSame(result.select(partitionColumns).names(), partitioning);
        if (scope == Scope.EVERYTHING && !partitioning.isEmpty() && !target.replaceAll()) {
            throw unsafe(
                    target,
                    "is partitioned by " + String.join(",", partitioning) + ". Give that as --partition-by to"
                            + " replace only the partitions written, or add --replace-all to replace them all.");
        }
        SchemaFit fit = new SchemaFit(result, table.schema());
        if (scope == Scope.EVERYTHING && !(keepsPartitioning && (fit.isExact() || target.mergeSchema()))) {
            Features.checkRewrite(base.root(), table);
            return new WritePlan(target, base, TableDefinition.of(result, partitionColumns, table), scope);
        }
        if (!keepsPartitioning) {
            throw unsafe(
                    target,
                    (partitioning.isEmpty()
                                    ? "has no partitions"
                                    : "is partitioned by " + String.join(",", partitioning))
                            + ". Leave out --partition-by, or replace it with --mode overwrite --replace-all.");
        }
        fit.check(base.root(), target.mergeSchema());
        return new WritePlan(target, base, fit.addsColumns() ? table.merged(result) : table, scope);
    }

    private static Scope scopeOf(OutputTarget target) {
        if (target.replaceWhere() != null) {
            if (target.mode() == OutputMode.APPEND || target.replaceAll()) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "--replace-where overwrites some rows, so it goes with neither --mode append nor --replace-all. Leave one out.");
            }
            return Scope.CONDITION;
        }
        if (target.mode() != OutputMode.OVERWRITE) {
            return Scope.NOTHING;
        }
        return target.partitionBy().isEmpty() || target.replaceAll() ? Scope.EVERYTHING : Scope.PARTITIONS_WRITTEN;
    }

    /** Whether a table that exists may be written in this way. */
    static void checkAllowed(OutputTarget target, Snapshot table, Scope scope) {
        if (scope == Scope.NOTHING && target.mode() == OutputMode.ERROR) {
            throw new MillraceException(
                    ErrorCode.OUTPUT_EXISTS,
                    "The Delta table " + target.path()
                            + " exists. Give --mode append, --mode overwrite or --replace-where.");
        }
        Features.checkNewRows(table.root(), table.definition());
        if (scope != Scope.NOTHING) {
            Features.checkOverwrite(table.root(), table.definition());
        }
    }

    private static boolean areSame(List<String> names, List<String> others) {
        return names.size() == others.size()
                && IntStream.range(0, names.size())
                        .allMatch(level -> names.get(level).equalsIgnoreCase(others.get(level)));
    }

    static MillraceException unsafe(OutputTarget target, String problem) {
        return new MillraceException(ErrorCode.UNSAFE_OUTPUT, "The output " + target.path() + " " + problem);
    }

    boolean redefines() {
        return base == null || !definition.isSameAs(base.definition());
    }

    /** The target with the table's partition columns and the layout of its files. */
    OutputTarget forJob() {
        return target.laidOut(
                definition.schema().select(definition.partitionColumns()).names(),
                definition.fileLayout(target.write().codec()));
    }
}
