package io.millrace.formats.delta;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionPruning;
import io.millrace.formats.Table;
import io.millrace.formats.output.RunJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** The rows that {@code --replace-where} replaces. */
final class Replacement {
    private static final String OPTION = "--replace-where";

    private final TableWriter writer;
    private final WritePlan plan;
    private final String text;
    private final Expr condition;

    Replacement(TableWriter writer, WritePlan plan, RunJobs jobs) {
        this.writer = writer;
        this.plan = plan;
        this.text = requireNonNull(plan.target().replaceWhere());
        this.condition = jobs.condition(table(List.of()), text, OPTION);
        if (!takesWholeFiles() && plan.base() != null) {
            Features.checkRewrite(plan.base().root(), plan.base().definition());
        }
    }

    /** A condition on partition columns is true for all of a file's rows or for none. */
    boolean takesWholeFiles() {
        return PartitionPruning.usesOnly(condition, plan.definition().partitionColumns()::contains);
    }

    /** Those of the files that may hold a row to replace. */
    List<DataFile> among(FileSet files) {
        return (takesWholeFiles()
                        ? files.matching(condition)
                        : files.inPossiblePartitions(condition).withPossibleRows(condition))
                .files();
    }

    /** A row outside the condition would be added again by each run that is meant to replace it. */
    void checkCovers(List<DataFile> written, RunJobs jobs) throws IOException {
        FileSet files = fileSet(written);
        String outside;
        if (takesWholeFiles()) {
            List<String> others = new ArrayList<>(files.folders());
            others.removeAll(files.matching(condition).folders());
            outside = others.isEmpty() ? null : "rows" + (others.get(0).isEmpty() ? "" : " in " + others.get(0));
        } else {
            long rows = written.isEmpty() ? 0 : jobs.count(table(written), isNotTrue());
            outside = rows == 0 ? null : rows + (rows == 1 ? " row" : " rows");
        }
        if (outside != null) {
            throw new MillraceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The result has " + outside + " for which " + OPTION + " " + text + " is not true. Nothing was"
                            + " committed. Widen the condition, or filter the result with --where.");
        }
    }

    /** Writes the rows that stay of the files that go. */
    List<DataFile> carryOver(List<DataFile> removed, RunJobs jobs) throws IOException {
        if (takesWholeFiles() || removed.isEmpty()) {
            return List.of();
        }
        TableDefinition definition = plan.definition();
        Path folder = writer.newJobFolder();
        jobs.copy(table(removed), isNotTrue(), plan.forJob().write(), definition.partitionColumns(), folder);
        return new NewFiles(writer, definition)
                .inPartitionFolders(
                        folder,
                        definition
                                .schema()
                                .select(definition.partitionColumns())
                                .types());
    }

    private Expr isNotTrue() {
        return Expressions.call(
                "not", List.of(Expressions.call("<=>", List.of(condition, new Expr.Literal(true, DataType.BOOLEAN)))));
    }

    private FileSet fileSet(List<DataFile> files) {
        return new FileSet(writer.folder().root(), plan.definition(), files);
    }

    private Table table(List<DataFile> files) {
        return DeltaTable.of(writer.conf(), plan.target().path().toString(), fileSet(files));
    }
}
