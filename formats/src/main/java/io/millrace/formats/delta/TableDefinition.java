package io.millrace.formats.delta;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ColumnNames;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.WriteOptions;
import io.millrace.formats.output.PartitionedSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's columns, partitioning, properties and features: all but its files. */
final class TableDefinition {
    /** What Delta allows in a name only with column mapping. */
    private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");

    private static final Protocol FIRST_PROTOCOL = new Protocol(1, 2);

    private final Metadata metadata;
    private final Protocol protocol;
    private final List<DeclaredColumn> columns;
    private final Schema schema;
    private final List<Integer> partitionColumns = new ArrayList<>();

    TableDefinition(Metadata metadata, Protocol protocol) {
        this.metadata = metadata;
        this.protocol = protocol;
        this.columns = KernelSchema.columns(metadata.getSchema(), isMapped());
        this.schema = DeclaredColumn.schema(columns);
        for (String name : VectorUtils.<String>toJavaList(metadata.getPartitionColumns())) {
            partitionColumns.add(ColumnNames.find(schema, name, "The table"));
        }
    }

    /** Of a new table, or of one whose data is all replaced, which keeps its identity and properties. */
    static TableDefinition of(Schema schema, List<Integer> partitionColumns, @Nullable TableDefinition replaced) {
        Metadata old = replaced == null ? null : replaced.metadata;
        StructType struct = KernelSchema.merged(new StructType(), schema.fields());
        Map<String, String> properties = new HashMap<>(old == null ? Map.of() : old.getConfiguration());
        if (oddName(KernelSchema.columns(struct, false)).isPresent() && (replaced == null || !replaced.isMapped())) {
            properties.put(ColumnMapping.COLUMN_MAPPING_MODE_KEY, "name");
        }
        Metadata metadata = new Metadata(
                old == null ? UUID.randomUUID().toString() : old.getId(),
                old == null ? Optional.empty() : old.getName(),
                old == null ? Optional.empty() : old.getDescription(),
                new Format(),
                struct.toJson(),
                struct,
                VectorUtils.buildArrayValue(schema.select(partitionColumns).names(), StringType.STRING),
                old == null ? Optional.of(System.currentTimeMillis()) : old.getCreatedTime(),
                VectorUtils.stringStringMapValue(properties));
        return completed(metadata, replaced == null ? FIRST_PROTOCOL : replaced.protocol);
    }

    /** With the columns and struct fields that it lacks. */
    TableDefinition merged(Schema more) {
        StructType struct = KernelSchema.merged(metadata.getSchema(), more.fields());
        TableDefinition merged = completed(metadata.withNewSchema(struct), protocol);
        Optional<String> odd = isMapped() ? Optional.empty() : oddName(merged.columns);
        if (odd.isPresent()) {
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "A Delta table without column mapping cannot have a column named \"" + odd.get()
                            + "\". Select it under a name without spaces and ,;{}()=.");
        }
        return merged;
    }

    /** Gives new columns their stored names, and the protocol the features that the columns need. */
    private static TableDefinition completed(Metadata metadata, Protocol protocol) {
        Metadata named = ColumnMapping.updateColumnMappingMetadataIfNeeded(metadata, true)
                .orElse(metadata);
        return new TableDefinition(
                named,
                TableFeatures.autoUpgradeProtocolBasedOnMetadata(named, List.of(), protocol)
                        .map(upgrade -> upgrade._1)
                        .orElse(protocol));
    }

    private static Optional<String> oddName(List<DeclaredColumn> columns) {
        return DeclaredColumn.withFields(columns).stream()
                .map(DeclaredColumn::name)
                .filter(name -> NEEDS_MAPPING.matcher(name).find())
                .findFirst();
    }

    List<DeclaredColumn> columns() {
        return columns;
    }

    Schema schema() {
        return schema;
    }

    /** Their positions, outermost first. */
    List<Integer> partitionColumns() {
        return partitionColumns;
    }

    /** The positions of the columns that the files hold. */
    List<Integer> dataColumns() {
        return PartitionedSink.dataColumns(schema, partitionColumns);
    }

    WriteOptions fileLayout(FileCodec codec) {
        return new WriteOptions(
                FileFormat.DELTA,
                codec,
                Map.of(),
                dataColumns().stream().map(columns::get).toList());
    }

    /** Whether files that were written for an earlier definition fit this one, which may have more columns. */
    boolean takesFilesOf(TableDefinition earlier) {
        int known = earlier.columns.size();
        return partitionColumns.equals(earlier.partitionColumns)
                && columns.size() >= known
                && columns.subList(0, known).equals(earlier.columns)
                && columns.stream().skip(known).noneMatch(DeclaredColumn::required);
    }

    boolean isSameAs(TableDefinition other) {
        return metadata.equals(other.metadata) && protocol.equals(other.protocol);
    }

    boolean isSameTableAs(TableDefinition other) {
        return metadata.getId().equals(other.metadata.getId());
    }

    boolean isMapped() {
        return !property(ColumnMapping.COLUMN_MAPPING_MODE_KEY, "none").equalsIgnoreCase("none");
    }

    boolean mapsById() {
        return property(ColumnMapping.COLUMN_MAPPING_MODE_KEY, "none").equalsIgnoreCase("id");
    }

    String property(String key, String otherwise) {
        return metadata.getConfiguration().getOrDefault(key, otherwise);
    }

    boolean isOn(String key) {
        return Boolean.parseBoolean(property(key, "false"));
    }

    int checkpointInterval() {
        return TableConfig.CHECKPOINT_INTERVAL.fromMetadata(metadata);
    }

    /** How many of the files' columns get statistics; all if negative. */
    int indexedColumns() {
        return TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(metadata);
    }

    Duration deletedFileRetention() {
        return Duration.ofMillis(TableConfig.TOMBSTONE_RETENTION.fromMetadata(metadata));
    }

    int minWriterVersion() {
        return protocol.getMinWriterVersion();
    }

    /** The writer features that the protocol lists. Older protocols list none. */
    Set<String> writerFeatures() {
        return protocol.getWriterFeatures();
    }

    /** The features in use that make rules for new rows, such as CHECK constraints. */
    List<String> rulesForRows() {
        return protocol.getImplicitlyAndExplicitlySupportedFeatures().stream()
                .filter(feature -> !feature.hasKernelWriteSupport(metadata))
                .map(TableFeature::featureName)
                .sorted()
                .toList();
    }

    Metadata metadata() {
        return metadata;
    }

    Protocol protocol() {
        return protocol;
    }
}
