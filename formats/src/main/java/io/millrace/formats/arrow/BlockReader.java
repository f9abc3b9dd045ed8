package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.Widening;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads the scanned columns of one file, in one record batch at a time. */
final class BlockReader implements Closeable {
    private final Piece.Source source;
    private final List<DataType> types;
    private final MessageFile file;
    private final List<ArrayReader> arrays = new ArrayList<>();
    private final Map<Long, Column> dictionaries = new HashMap<>();
    private long[] dictionaryMessages = {};
    private long blockOffset = -1;
    private @Nullable Body body;

    BlockReader(Configuration conf, Piece.Source source, List<DataType> types) throws IOException {
        this.source = source;
        this.types = types;
        file = source.open(conf);
    }

    /** The first of these rows, as many as make a batch. Within a block, rows must be asked for in order. */
    Batch read(ArrowFile.Block block, long from, long to) throws IOException {
        try {
            if (block.offset() != blockOffset) {
                enter(block);
            }
            int size = (int) Math.min(to - from, Batch.TARGET_ROWS);
            while (size > 1 && heapBytes(from, size) > Batch.TARGET_BYTES) {
                size /= 2;
            }
            List<Column> columns = new ArrayList<>();
            for (int position : source.positions()) {
                DataType type = types.get(columns.size());
                columns.add(
                        position < 0
                                ? Columns.allNull(type, size)
                                : Widening.apply(
                                        arrays.get(position).read(from, size),
                                        source.fields().get(position).type(),
                                        type));
            }
            return new Batch(size, columns);
        } catch (RuntimeException e) {
            throw source.file().corrupt("a record batch", block.offset(), e);
        }
    }

    private long heapBytes(long from, int size) throws IOException {
        long bytes = 0;
        for (int position : source.positions()) {
            bytes += position < 0 ? 8L * size : arrays.get(position).heapBytes(from, size);
        }
        return bytes;
    }

    private void enter(ArrowFile.Block block) throws IOException {
        closeBody();
        blockOffset = block.offset();
        if (!Arrays.equals(block.dictionaries(), dictionaryMessages)) {
            dictionaryMessages = block.dictionaries();
            dictionaries.clear();
        }
        MessageFile.Located located = file.requiredMessage(blockOffset);
        body = new Body(file, located, (RecordBatch) located.message().header(new RecordBatch()), this::dictionary);
        arrays.clear();
        for (StoredField field : source.fields()) {
            arrays.add(body.take(field));
        }
    }

    private Column dictionary(StoredField coded) throws IOException {
        Column known = dictionaries.get(coded.parameter());
        if (known != null) {
            return known;
        }
        List<Column> parts = new ArrayList<>();
        for (long offset : dictionaryMessages) {
            MessageFile.Located located = file.requiredMessage(offset);
            DictionaryBatch batch = (DictionaryBatch) located.message().header(new DictionaryBatch());
            if (batch.id() == coded.parameter()) {
                try (Body values = new Body(file, located, batch.data(), this::dictionary)) {
                    ArrayReader reader = values.take(coded.children().get(1));
                    parts.add(reader.read(0, Math.toIntExact(batch.data().length())));
                }
            }
        }
        Column dictionary = parts.isEmpty() ? Columns.allNull(coded.type(), 0) : Columns.concat(parts);
        dictionaries.put(coded.parameter(), dictionary);
        return dictionary;
    }

    private void closeBody() throws IOException {
        if (body != null) {
            body.close();
            body = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            closeBody();
        }
    }
}
