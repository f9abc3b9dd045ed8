package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.output.OutputTarget;
import io.millrace.formats.output.PartitionedSink;
import io.millrace.formats.write.BatchWriters;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** The kind of file that a stage's last tasks write. Its {@code toString} is its line in {@code --explain}. */
public sealed interface Output extends Serializable {
    String fileSuffix();

    /** Takes the writer's share of a task's memory. */
    long claimMemory(MemoryBudget budget);

    /** The writer closes the stream when it finishes. */
    BatchSink open(OutputStream out, long memoryBytes, Configuration conf) throws IOException;

    /** The user's output. Partition columns name folders, and are left out of the files. */
    record Files(Schema schema, WriteOptions write, List<Integer> partitionColumns) implements Output {
        public Files {
            partitionColumns = List.copyOf(partitionColumns);
        }

        /** Refuses what cannot be written. */
        public static Files of(Schema schema, OutputTarget target) {
            Files files = new Files(schema, target.write(), target.partitionColumns(schema));
            BatchWriters.check(files.fileSchema(), files.write);
            return files;
        }

        private Schema fileSchema() {
            return schema.select(PartitionedSink.dataColumns(schema, partitionColumns));
        }

        @Override
        public String fileSuffix() {
            return BatchWriters.suffix(write);
        }

        @Override
        public long claimMemory(MemoryBudget budget) {
            return budget.claim(0.35, 256 * ByteSize.MIB);
        }

        @Override
        public BatchSink open(OutputStream out, long memoryBytes, Configuration conf) throws IOException {
            return BatchWriters.open(out, fileSchema(), write, memoryBytes, conf);
        }

        @Override
        public String toString() {
            String folders = partitionColumns.isEmpty()
                    ? ""
                    : " in folders by "
                            + String.join(", ", schema.select(partitionColumns).names());
            return ("write " + write.format() + " (" + write.codec() + ")").toLowerCase(Locale.ROOT) + folders + ": "
                    + fileSchema();
        }
    }

    /** Rows for a later stage, or for the driver to hand to its caller. */
    record Blocks() implements Output {
        @Override
        public String fileSuffix() {
            return ".blocks";
        }

        @Override
        public long claimMemory(MemoryBudget budget) {
            return 0;
        }

        @Override
        public BatchSink open(OutputStream out, long memoryBytes, Configuration conf) {
            return new BlockFileWriter(out);
        }

        @Override
        public String toString() {
            return "write temporary blocks";
        }
    }
}
