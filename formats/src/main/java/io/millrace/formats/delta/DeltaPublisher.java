package io.millrace.formats.delta;

import static java.util.Objects.requireNonNull;

import io.millrace.columnar.type.DataType;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.Table;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Commits a job's files, in place of those that they replace, unless another writer has made that unsafe meanwhile. */
final class DeltaPublisher implements Publisher {
    private final TableWriter writer;
    private final WritePlan plan;
    private final List<DataType> partitionTypes;
    private final boolean compacts;
    private final Path dataFolder;
    private final List<DataFile> added = new ArrayList<>();

    /** The result's own files, without rows that were carried over. */
    private FileSet result;

    private @Nullable Replacement replacement;

    /** The version of this same table that the result was made from, if any. */
    private @Nullable Snapshot source;

    private long version;

    /** @param partitionTypes those of the partition columns in the result */
    DeltaPublisher(TableWriter writer, WritePlan plan, List<DataType> partitionTypes, boolean compacts) {
        this.writer = writer;
        this.plan = plan;
        this.partitionTypes = partitionTypes;
        this.compacts = compacts;
        this.dataFolder = writer.newJobFolder();
        this.result = fileSet(List.of());
    }

    @Override
    public OutputTarget target() {
        return plan.forJob();
    }

    @Override
    public Path scratchFolder() {
        return writer.scratch();
    }

    @Override
    public Path dataFolder() {
        return dataFolder;
    }

    @Override
    public long write(RunJobs jobs) throws IOException {
        for (Table input : jobs.inputs()) {
            Snapshot read = input instanceof DeltaTable table ? table.readAsLatest() : null;
            if (read != null
                    && (source == null || read.version() < source.version())
                    && writer.folder().is(read.root())) {
                source = read;
            }
        }
        replacement = plan.scope() == WritePlan.Scope.CONDITION ? new Replacement(writer, plan, jobs) : null;
        long rows = jobs.writeResult();
        added.addAll(new NewFiles(writer, plan.definition()).inPartitionFolders(dataFolder, partitionTypes));
        result = fileSet(added);
        checkRows(rows);
        if (replacement != null) {
            replacement.checkCovers(added, jobs);
            added.addAll(replacement.carryOver(inScope(plan.base()), jobs));
        }
        return rows;
    }

    private void checkRows(long rows) throws IOException {
        Snapshot base = plan.base();
        if (rows > 0
                || base == null
                || plan.scope() == WritePlan.Scope.NOTHING
                || plan.target().allowEmpty()) {
            return;
        }
        if (!(replacement == null ? base.files() : inScope(base)).isEmpty()) {
            throw WritePlan.unsafe(
                    plan.target(),
                    "holds data, and the result has no rows. Check that the input is complete, or add --allow-empty.");
        }
    }

    private FileSet fileSet(List<DataFile> files) {
        return new FileSet(writer.folder().root(), plan.definition(), files);
    }

    private List<DataFile> inScope(@Nullable Snapshot table) throws IOException {
        return table == null || plan.scope() == WritePlan.Scope.NOTHING ? List.of() : inScope(table.files());
    }

    private List<DataFile> inScope(List<DataFile> files) {
        return switch (plan.scope()) {
            case NOTHING -> List.of();
            case EVERYTHING -> files;
            case PARTITIONS_WRITTEN ->
                fileSet(files).inFolders(result.folders()).files();
            case CONDITION -> requireNonNull(replacement).among(fileSet(files));
        };
    }

    @Override
    public List<String> publish(long rowsWritten) throws IOException {
        version = writer.commit(this::rebase);
        return result.partitionNames();
    }

    private Change rebase(@Nullable Snapshot latest) throws IOException {
        Snapshot base = plan.base();
        boolean redefines = plan.redefines();
        if (latest == null ? base != null : base != null && !latest.definition().isSameTableAs(base.definition())) {
            throw writer.conflict("the table was deleted");
        }
        long seen = Math.min(base == null ? -1 : base.version(), source == null ? Long.MAX_VALUE : source.version());
        if (latest != null && latest.version() > seen) {
            DeltaProtocol.checkNotCommitted(plan.target(), latest);
            WritePlan.checkAllowed(plan.target(), latest, plan.scope());
            if (base == null || !latest.definition().isSameAs(base.definition())) {
                if (!latest.definition().takesFilesOf(plan.definition())) {
                    throw writer.conflict("another writer gave the table other columns or partitions");
                }
                redefines = false;
            }
            checkUndisturbed(seen, latest);
        }
        boolean rewritesRows = replacement != null && !replacement.takesWholeFiles();
        List<DataFile> removed = inScope(rewritesRows ? base : latest);
        if (rewritesRows && latest != null && !latest.holds(removed)) {
            throw writer.conflict("another writer changed files that hold rows to replace");
        }
        boolean isBlind = plan.scope() == WritePlan.Scope.NOTHING && source == null;
        return new Change(
                "WRITE",
                parameters(),
                isBlind ? Change.Kind.BLIND_APPEND : Change.Kind.WRITE,
                plan.definition(),
                redefines,
                added,
                removed,
                plan.target().runKey());
    }

    /** Compaction disturbs nothing: the files that it made are replaced instead of those that it took. */
    private void checkUndisturbed(long seen, Snapshot latest) throws IOException {
        if (source == null && plan.scope() == WritePlan.Scope.NOTHING) {
            return;
        }
        writer.log().readCommits(seen + 1, latest.version(), commit -> {
            if (source != null && commit.changesData()) {
                throw writer.conflict(
                        "version " + commit.version() + " changed the rows that the result was made from");
            }
            if (!inScope(commit.newRows()).isEmpty()) {
                throw writer.conflict("version " + commit.version() + " wrote rows that the result would replace");
            }
        });
    }

    private Map<String, String> parameters() {
        OutputTarget target = plan.target();
        String mode = plan.scope() != WritePlan.Scope.NOTHING
                ? "Overwrite"
                : target.mode() == OutputMode.APPEND ? "Append" : "ErrorIfExists";
        return target.replaceWhere() == null
                ? Map.of("mode", mode)
                : Map.of("mode", mode, "predicate", target.replaceWhere());
    }

    @Override
    public void tidy(RunJobs jobs) {
        jobs.decided(
                new Decision("delta.version", Long.toString(version), "one commit added " + added.size() + " files"));
        if (compacts && !added.isEmpty() && !Thread.currentThread().isInterrupted()) {
            try {
                Compaction.afterWrite(writer, added, plan.target().write().codec(), jobs);
            } catch (IOException | RuntimeException | OutOfMemoryError failure) {
                MillraceException error = MillraceException.from(failure);
                if (error.code() != ErrorCode.WRITE_CONFLICT) {
                    jobs.warning("The commit stands, but small files were not compacted: " + error.detail());
                }
            }
        }
        writer.checkpointIfDue(jobs);
    }

    @Override
    public void close() {
        writer.close();
    }
}
