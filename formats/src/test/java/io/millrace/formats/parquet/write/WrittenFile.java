package io.millrace.formats.parquet.write;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileCodec;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** A file of ours as parquet-java sees it. */
record WrittenFile(Path path, Schema schema) {
    static WrittenFile write(Path path, Schema schema, FileCodec codec, long memoryBytes, List<Batch> batches)
            throws IOException {
        ParquetBatchWriter writer = new ParquetBatchWriter(Files.newOutputStream(path), schema, codec, memoryBytes);
        for (Batch batch : batches) {
            writer.accept(batch);
        }
        writer.finish();
        return new WrittenFile(path, schema);
    }

    ParquetFileReader open() throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(path),
                ParquetReadOptions.builder(new PlainParquetConfiguration())
                        .usePageChecksumVerification()
                        .build());
    }

    List<BlockMetaData> rowGroups() throws IOException {
        try (ParquetFileReader reader = open()) {
            return reader.getRowGroups();
        }
    }

    ColumnChunkMetaData firstChunk() throws IOException {
        return rowGroups().get(0).getColumns().get(0);
    }

    ColumnIndex firstColumnIndex() throws IOException {
        try (ParquetFileReader reader = open()) {
            return reader.readColumnIndex(firstChunk());
        }
    }

    /** The rows as {@link Values} gives them. */
    List<List<Object>> rows() throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        try (ParquetFileReader reader = open()) {
            MessageType type = reader.getFileMetaData().getSchema();
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> records =
                        new ColumnIOFactory().getColumnIO(type).getRecordReader(pages, new GroupRecordConverter(type));
                for (long i = 0; i < pages.getRowCount(); i++) {
                    Group record = records.read();
                    rows.add(IntStream.range(0, schema.size())
                            .mapToObj(column -> value(record, column))
                            .toList());
                }
            }
        }
        return rows;
    }

    private Object value(Group record, int column) {
        if (record.getFieldRepetitionCount(column) == 0) {
            return null;
        }
        DataType type = schema.field(column).type();
        return switch (record.getType().getType(column).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> record.getBoolean(column, 0);
            case FLOAT -> record.getFloat(column, 0);
            case DOUBLE -> record.getDouble(column, 0);
            case INT32 -> fromLong(type, record.getInteger(column, 0));
            case INT64 -> fromLong(type, record.getLong(column, 0));
            case BINARY ->
                type.equals(DataType.STRING)
                        ? record.getString(column, 0)
                        : record.getBinary(column, 0).getBytes();
            default -> new BigDecimal(new BigInteger(record.getBinary(column, 0).getBytes()), type.scale());
        };
    }

    private static Object fromLong(DataType type, long value) {
        return Values.get(type, new LongColumn(1, new long[] {value}, null), 0);
    }
}
