package io.millrace.formats.delta;

import io.millrace.formats.output.RunKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does.
 *
 * @param operation its name in the table's history, with {@code parameters}
 * @param definition the one that the added files were written for
 * @param redefines whether the commit makes that the table's
 */
record Change(
        String operation,
        Map<String, String> parameters,
        Kind kind,
        TableDefinition definition,
        boolean redefines,
        List<DataFile> added,
        List<DataFile> removed,
        @Nullable RunKey runKey) {
    /** What other writers and streaming readers need to know of a commit. */
    enum Kind {
        /** Adds rows that do not depend on the table's. */
        BLIND_APPEND,
        WRITE,
        /** Moves rows between files, and changes none. */
        REARRANGEMENT
    }

    /** The application under which a run id is kept in the log. */
    static String applicationOf(RunKey key) {
        return "millrace:" + key.id();
    }
}
