package io.millrace.formats.delta;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Which table features each kind of work can honour. Any other is refused by name. */
final class Features {
    private static final int NEWEST_WRITER_VERSION = 7;

    private static final Set<String> READABLE = Set.of(
            "columnMapping",
            "deletionVectors",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck");

    /** Some of these are harmless only while the table makes no use of them. */
    private static final Set<String> WRITABLE_TOO = Set.of(
            "appendOnly",
            "changeDataFeed",
            "checkConstraints",
            "checkpointProtection",
            "clustering",
            "domainMetadata",
            "generatedColumns",
            "identityColumns",
            "inCommitTimestamp",
            "invariants",
            "rowTracking");

    private Features() {}

    static void checkRead(Path table, Set<String> readerFeatures) {
        refuse(
                table,
                "read",
                readerFeatures.stream()
                        .filter(feature -> !READABLE.contains(feature))
                        .toList());
    }

    /** For any change to the table's folder. */
    static void checkChange(Path table, TableDefinition definition) {
        int version = definition.minWriterVersion();
        refuse(table, "change", version > NEWEST_WRITER_VERSION ? List.of("minWriterVersion " + version) : List.of());
        refuse(
                table,
                "change",
                definition.writerFeatures().stream()
                        .filter(feature -> !READABLE.contains(feature) && !WRITABLE_TOO.contains(feature))
                        .toList());
    }

    static void checkNewRows(Path table, TableDefinition definition) {
        checkChange(table, definition);
        refuse(table, "add rows to", definition.rulesForRows());
    }

    static void checkOverwrite(Path table, TableDefinition definition) {
        if (definition.isOn("delta.appendOnly")) {
            throw new MillraceException(
                    ErrorCode.UNSAFE_OUTPUT,
                    "The Delta table " + table + " has the feature appendOnly on, so its rows are never replaced."
                            + " Give --mode append.");
        }
        refuse(
                table,
                "overwrite",
                definition.isOn("delta.enableChangeDataFeed") ? List.of("changeDataFeed") : List.of());
    }

    /** For moving rows to other files, where they would lose their ids or leave their clusters. */
    static void checkRewrite(Path table, TableDefinition definition) {
        checkChange(table, definition);
        refuse(table, "rewrite the files of", againstRewrite(definition));
    }

    static List<String> againstRewrite(TableDefinition definition) {
        return Stream.of("clustering", "rowTracking")
                .filter(definition.writerFeatures()::contains)
                .filter(feature -> !feature.equals("rowTracking") || definition.isOn("delta.enableRowTracking"))
                .toList();
    }

    static MillraceException unsupported(Path table, String work, Collection<String> features) {
        return new MillraceException(
                ErrorCode.UNSUPPORTED_FILE,
                "Millrace cannot " + work + " the Delta table " + table + ", which uses the "
                        + (features.size() == 1 ? "feature " : "features ") + String.join(", ", new TreeSet<>(features))
                        + ". Use an engine that supports it, or a copy of the table without it.");
    }

    private static void refuse(Path table, String work, List<String> features) {
        if (!features.isEmpty()) {
            throw unsupported(table, work, features);
        }
    }
}
