package io.millrace.columnar.block;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchReader;
import io.millrace.columnar.type.DataType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A few rows as a serialisable value, for plans. */
public record EncodedRows(byte[] blockFile) implements Serializable {
    public static EncodedRows of(Batch rows) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            BlockFileWriter writer = new BlockFileWriter(bytes);
            writer.accept(rows);
            writer.finish();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new EncodedRows(bytes.toByteArray());
    }

    public Batch decode(List<DataType> types) {
        BatchBuffer rows = new BatchBuffer(types);
        batches().forEach(rows::add);
        return rows.drain(column -> column);
    }

    public List<Batch> batches() {
        List<Batch> rows = new ArrayList<>();
        try (BatchReader reader = new BlockFileReader(new ByteArrayInputStream(blockFile), blockFile.length)) {
            reader.drainTo(rows::add);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return rows;
    }
}
