package io.millrace.formats.delta;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionNames;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.OutputMode;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunKey;
import io.millrace.formats.output.TableFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Publishes a result as one commit to a Delta table. */
public final class DeltaProtocol implements OutputProtocol {
    private static final String AUTO_COMPACT = "auto-compact";

    private final Configuration conf;
    private final OutputTarget target;
    private final boolean compacts;

    public DeltaProtocol(Configuration conf, OutputTarget target) {
        this.conf = conf;
        this.target = target;
        Map<String, String> options = new TreeMap<>(target.write().options());
        String autoCompact = Objects.requireNonNullElse(options.remove(AUTO_COMPACT), "true");
        if (!options.isEmpty() || !List.of("true", "false").contains(autoCompact)) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The format delta has the one output option " + AUTO_COMPACT
                            + ", which is true or false. It was given "
                            + new TreeMap<>(target.write().options()) + ".");
        }
        this.compacts = autoCompact.equals("true");
    }

    @Override
    public void checkNotCommitted(Attendant run) throws IOException {
        if (target.runKey() != null && DeltaFolder.isTable(conf, target.path())) {
            checkNotCommitted(target, new DeltaLog(conf, target.path()).latestIfAny());
        }
    }

    static void checkNotCommitted(OutputTarget target, @Nullable Snapshot table) throws IOException {
        RunKey key = target.runKey();
        if (key != null && table != null) {
            Optional<Long> digest = table.markOf(Change.applicationOf(key));
            if (digest.isPresent()) {
                throw key.committed(target.path(), digest.get());
            }
        }
    }

    @Override
    public OutputTarget check(List<Path> inputs, Schema schema) throws IOException {
        return plan(new DeltaLog(conf, target.path()), inputs, schema, false).forJob();
    }

    @Override
    public Publisher begin(List<Path> inputs, Schema schema, Attendant run) throws IOException {
        DeltaLog log = new DeltaLog(conf, target.path());
        WritePlan plan = plan(log, inputs, schema, true);
        OutputTarget layout = plan.forJob();
        List<DataType> partitionTypes =
                schema.select(layout.partitionColumns(schema)).types();
        return new DeltaPublisher(new TableWriter(conf, log, run), plan, partitionTypes, compacts);
    }

    private WritePlan plan(DeltaLog log, List<Path> inputs, Schema schema, boolean willWrite) throws IOException {
        TableFolder folder = new TableFolder(conf, target.path());
        TableWriter.checkStore(folder);
        // A version that is being read keeps its files, so a table may be its own input.
        List<Path> others = new ArrayList<>();
        for (Path input : inputs) {
            if (!folder.is(input) || !DeltaFolder.isTable(conf, input)) {
                others.add(input);
            }
        }
        folder.checkPlace(target, others, schema);
        Snapshot base = checkContent(folder) ? log.latestIfAny() : null;
        checkNotCommitted(target, willWrite ? base : null);
        return WritePlan.of(target, schema, base);
    }

    /** Whether the folder has a log. A folder with anything else is refused, since vacuum would take it for litter. */
    private boolean checkContent(TableFolder folder) throws IOException {
        FileStatus status = folder.status();
        boolean holdsMore = status != null
                && (status.isFile() || !folder.list(folder.root()).stream().allMatch(PartitionNames::isHidden));
        if (DeltaFolder.isTable(conf, folder.root())) {
            return true;
        }
        if (holdsMore) {
            throw new MillraceException(
                    target.mode() == OutputMode.ERROR ? ErrorCode.OUTPUT_EXISTS : ErrorCode.UNSAFE_OUTPUT,
                    "The output " + target.path() + " exists and is no Delta table. Name a new or empty folder.");
        }
        return false;
    }
}
