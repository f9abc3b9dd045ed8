package io.millrace.benchmarks.data;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes rows through parquet-java, leaving row groups, pages, dictionaries and indexes at its defaults. */
final class ParquetFiles {
    private ParquetFiles() {}

    static <R> void write(Path file, List<TableColumn<R>> columns, Iterable<R> rows) throws IOException {
        try (ParquetWriter<R> writer = new WriterBuilder<>(file, columns)
                .withConf(new Configuration(false))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            for (R row : rows) {
                writer.write(row);
            }
        }
    }

    // Parquet deprecates the two methods that take Hadoop's Configuration, yet leaves them abstract.
    @SuppressWarnings("deprecation")
    private static final class WriterBuilder<R> extends ParquetWriter.Builder<R, WriterBuilder<R>> {
        private final List<TableColumn<R>> columns;

        WriterBuilder(Path file, List<TableColumn<R>> columns) {
            super(new LocalOutputFile(file));
            this.columns = columns;
        }

        @Override
        protected WriterBuilder<R> self() {
            return this;
        }

        @Override
        protected WriteSupport<R> getWriteSupport(Configuration configuration) {
            return new WriteSupport<>() {
                private @Nullable RecordConsumer consumer;

                @Override
                public WriteContext init(Configuration unused) {
                    return new WriteContext(
                            new MessageType(
                                    "table",
                                    columns.stream()
                                            .map(TableColumn::parquetType)
                                            .toList()),
                            Map.of());
                }

                @Override
                public void prepareForWrite(RecordConsumer recordConsumer) {
                    consumer = recordConsumer;
                }

                @Override
                public void write(R row) {
                    RecordConsumer out = requireNonNull(consumer);
                    out.startMessage();
                    for (int index = 0; index < columns.size(); index++) {
                        TableColumn<R> column = columns.get(index);
                        out.startField(column.name(), index);
                        column.writer().accept(row, out);
                        out.endField(column.name(), index);
                    }
                    out.endMessage();
                }
            };
        }
    }
}
