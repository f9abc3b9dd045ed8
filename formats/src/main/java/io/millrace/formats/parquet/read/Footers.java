package io.millrace.formats.parquet.read;

import io.millrace.core.ByteSize;
import io.millrace.formats.FileVersion;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** What the footers of one table share: each distinct schema, and a budget for their row groups. */
final class Footers {
    private static final long DEFAULT_BUDGET_BYTES = 16 * ByteSize.MIB;
    private static final long BYTES_PER_SCHEMA_NODE = ByteSize.KIB;

    private final Spool rowGroups;

    /** One for each kind of writer. */
    private final Map<List<SchemaElement>, List<FileSchema>> schemas = new ConcurrentHashMap<>();

    private volatile @Nullable FileSchema latest;

    Footers(Configuration conf) {
        rowGroups = new Spool(ParquetTable.FOOTER_MEMORY.get(conf).orElse(DEFAULT_BUDGET_BYTES));
    }

    Spool rowGroups() {
        return rowGroups;
    }

    long bytes() {
        return schemaNodes() * BYTES_PER_SCHEMA_NODE + rowGroups.bytes();
    }

    /** The columns and groups of all distinct schemas together. */
    long schemaNodes() {
        return schemas.entrySet().stream()
                .mapToLong(
                        alike -> (long) alike.getKey().size() * alike.getValue().size())
                .sum();
    }

    /** Neighbouring files are mostly alike, and comparing with the latest is quicker than hashing. */
    FileSchema schema(FileVersion file, List<SchemaElement> elements, Writer writer) {
        FileSchema schema = latest;
        if (schema == null || !schema.describes(elements, writer)) {
            schema = lookUp(file, elements, writer);
            latest = schema;
        }
        return schema;
    }

    private FileSchema lookUp(FileVersion file, List<SchemaElement> elements, Writer writer) {
        List<FileSchema> alike = schemas.computeIfAbsent(elements, first -> new CopyOnWriteArrayList<>());
        for (FileSchema known : alike) {
            if (known.describes(elements, writer)) {
                return known;
            }
        }
        FileSchema schema = new FileSchema(file, elements, writer);
        alike.add(schema);
        return schema;
    }
}
