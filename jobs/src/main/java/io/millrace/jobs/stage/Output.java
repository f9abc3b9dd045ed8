package io.millrace.jobs.stage;

import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.block.BlockFileWriter;
import io.millrace.columnar.memory.MemoryBudget;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.formats.FileCodec;
import io.millrace.formats.parquet.write.ParquetBatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Locale;

/** The kind of file that a stage's last tasks write. Its {@code toString} is its line in {@code --explain}. */
public sealed interface Output extends Serializable {
    String fileSuffix();

    /** Takes the writer's share of a task's memory. */
    long claimMemory(MemoryBudget budget);

    /** The writer closes the stream when it finishes. */
    BatchSink open(OutputStream out, long memoryBytes) throws IOException;

    /** The user's output. */
    record Parquet(Schema schema, FileCodec codec) implements Output {
        @Override
        public String fileSuffix() {
            return ParquetBatchWriter.fileSuffix(codec);
        }

        @Override
        public long claimMemory(MemoryBudget budget) {
            return budget.claim(0.35, 192 * ByteSize.MIB);
        }

        @Override
        public BatchSink open(OutputStream out, long memoryBytes) throws IOException {
            return new ParquetBatchWriter(out, schema, codec, memoryBytes);
        }

        @Override
        public String toString() {
            return "write Parquet (" + codec.name().toLowerCase(Locale.ROOT) + "): " + schema;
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
        public BatchSink open(OutputStream out, long memoryBytes) {
            return new BlockFileWriter(out);
        }

        @Override
        public String toString() {
            return "write temporary blocks";
        }
    }
}
