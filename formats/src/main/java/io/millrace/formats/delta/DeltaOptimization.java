package io.millrace.formats.delta;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.layout.Optimization;
import io.millrace.formats.layout.Rewrite;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import io.millrace.formats.output.TableFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Optimizes a Delta table in place, in one commit that changes no row. */
public final class DeltaOptimization implements Optimization {
    private final Configuration conf;
    private final OutputTarget target;
    private final Snapshot base;
    private final Compaction compaction;
    private final Map<String, String> parameters;

    public DeltaOptimization(Configuration conf, DeltaTable table, Request request, OutputTarget target)
            throws IOException {
        Snapshot latest = table.readAsLatest();
        if (latest == null) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Only the latest version of " + table.name()
                            + " can be optimized. Leave out its version or timestamp.");
        }
        this.conf = conf;
        this.target = target;
        this.base = latest;
        TableDefinition definition = base.definition();
        TableWriter.checkStore(new TableFolder(conf, base.root()));
        Features.checkRewrite(base.root(), definition);
        List<Integer> clusterBy =
                Rewrite.clusterColumns(definition.schema(), definition.partitionColumns(), request.clusterBy());
        FileSet chosen = FileSet.of(base)
                .matching(request.partitionCondition(definition.schema(), definition.partitionColumns()));
        this.compaction = Compaction.of(base, chosen, clusterBy, request.targetBytes());
        this.parameters = Map.of(
                "auto",
                "false",
                "zOrderBy",
                definition.schema().select(clusterBy).names().stream()
                        .map(name ->
                                '"' + new String(JsonStringEncoder.getInstance().quoteAsString(name)) + '"')
                        .collect(Collectors.joining(",", "[", "]")));
    }

    @Override
    public Optional<Rewrite> plan() throws IOException {
        return compaction.isEmpty() ? Optional.empty() : Optional.of(compaction.plan(conf));
    }

    @Override
    public WriteOptions layout() {
        return base.definition().fileLayout(compaction.usualCodec());
    }

    @Override
    public Publisher begin(Attendant run) throws IOException {
        return new InPlace(new TableWriter(conf, new DeltaLog(conf, base.root()), run));
    }

    private final class InPlace implements Publisher {
        private final TableWriter writer;
        private long version = base.version();

        InPlace(TableWriter writer) {
            this.writer = writer;
        }

        @Override
        public OutputTarget target() {
            return target;
        }

        @Override
        public Path scratchFolder() {
            return writer.scratch();
        }

        @Override
        public Path dataFolder() {
            return writer.newJobFolder();
        }

        @Override
        public long write(RunJobs jobs) throws IOException {
            return compaction.isEmpty() ? 0 : compaction.write(writer, compaction.usualCodec(), jobs);
        }

        @Override
        public List<String> publish(long rowsWritten) throws IOException {
            if (!compaction.isEmpty()) {
                version = compaction.commit(writer, parameters);
            }
            return compaction.partitions();
        }

        @Override
        public void tidy(RunJobs jobs) {
            String outcome =
                    compaction.isEmpty() ? "No file needs it, so nothing was committed." : compaction.summary();
            jobs.decided(new Decision(OUTCOME, "version " + version, outcome));
            writer.checkpointIfDue(jobs);
        }

        @Override
        public void close() {
            writer.close();
        }
    }
}
