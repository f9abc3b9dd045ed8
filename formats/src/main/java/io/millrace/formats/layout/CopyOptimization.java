package io.millrace.formats.layout;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.Decision;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.PartitionPruning;
import io.millrace.formats.PartitionedTable;
import io.millrace.formats.Table;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.output.Attendant;
import io.millrace.formats.output.ForwardingPublisher;
import io.millrace.formats.output.OutputProtocol;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.PartitionedSink;
import io.millrace.formats.output.Publisher;
import io.millrace.formats.output.RunJobs;
import io.millrace.formats.output.TableFolder;
import io.millrace.formats.parquet.read.ParquetTable;
import io.millrace.formats.write.BatchWriters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Writes a folder of Parquet files again elsewhere, in the same partitions. Without a log it cannot change in place. */
public final class CopyOptimization implements Optimization {
    private final Configuration conf;
    private final List<Path> inputs;
    private final Schema schema;
    private final OutputTarget target;
    private final List<String> folders;
    private final Rewrite rewrite;

    /** @param inputs the paths that the table was read from */
    public CopyOptimization(Configuration conf, Table table, List<Path> inputs, Request request, OutputTarget output)
            throws IOException {
        this.conf = conf;
        this.inputs = List.copyOf(inputs);
        this.schema = table.schema();
        List<Integer> partitionColumns = table.partitionColumns();
        Expr where = request.partitionCondition(schema, partitionColumns);
        Map<String, ? extends Table> partitions = table instanceof PartitionedTable parted
                ? parted.byFolder(where)
                : PartitionPruning.matching(where, Map.of(), 1).length == 0 ? Map.of() : Map.of("", table);
        List<ParquetTable> files = new ArrayList<>();
        for (Table partition : partitions.values()) {
            if (!(partition instanceof ParquetTable parquet)) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED,
                        table.name() + " is neither Delta nor Parquet, so it cannot be optimized. Convert it first.");
            }
            files.add(parquet);
        }
        List<Integer> columns = PartitionedSink.dataColumns(schema, partitionColumns);
        List<Integer> clusterBy = Rewrite.clusterColumns(schema, partitionColumns, request.clusterBy());
        this.target = output.laidOut(schema.select(partitionColumns).names(), output.write());
        OutputProtocol.of(conf, target).check(inputs, schema);
        this.folders = List.copyOf(partitions.keySet());
        this.rewrite = new Rewrite(
                table.name(),
                table.referredFileSystems(),
                schema.select(columns),
                files,
                columns,
                clusterBy.stream().map(columns::indexOf).toList(),
                request.targetBytes());
    }

    @Override
    public Optional<Rewrite> plan() {
        return Optional.of(rewrite);
    }

    @Override
    public WriteOptions layout() {
        return target.write();
    }

    @Override
    public Publisher begin(Attendant run) throws IOException {
        return new Copy(OutputProtocol.of(conf, target).begin(inputs, schema, run), run.id());
    }

    private final class Copy extends ForwardingPublisher {
        private final String runId;
        private int files;

        Copy(Publisher output, String runId) {
            super(output);
            this.runId = runId;
        }

        @Override
        public long write(RunJobs jobs) throws IOException {
            Path numbered = new Path(scratchFolder(), "rewritten");
            long rows = jobs.rewrite(rewrite, layout(), numbered);
            if (rows == 0) {
                // There are no rows to arrange, and an output without any has its own rules.
                return target.partitionBy().isEmpty() && !folders.isEmpty() ? jobs.writeResult() : 0;
            }
            TableFolder data = new TableFolder(conf, dataFolder());
            Map<Path, Path> moves = new LinkedHashMap<>();
            for (Rewrite.Written file : rewrite.written(data, numbered)) {
                String folder = folders.get(file.partition());
                String name =
                        String.format(Locale.ROOT, "part-%06d-%s%s", files++, runId, BatchWriters.suffix(layout()));
                moves.put(file.status().getPath(), data.child(folder.isEmpty() ? name : folder + "/" + name));
            }
            data.move(moves);
            return rows;
        }

        @Override
        public void tidy(RunJobs jobs) {
            jobs.decided(new Decision(OUTCOME, "a copy", "Wrote " + files + (files == 1 ? " file." : " files.")));
        }
    }
}
