package io.millrace.history;

import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads the summaries of all runs. The folder's listing says which runs exist; the index, a copy of their summaries in
 * one file, only saves opening each. So any reader may rewrite it, and losing it loses nothing.
 */
final class SummaryIndex {
    static final String SUFFIX = ".jsonl";

    private static final String INDEX = "_index";
    private static final int MOST_UNINDEXED_RUNS = 50;

    private final PrivateFolder folder;
    private final Consumer<String> warn;

    SummaryIndex(PrivateFolder folder, Consumer<String> warn) {
        this.folder = folder;
        this.warn = warn;
    }

    List<RunSummary> read() throws IOException {
        Map<String, RunSummary> indexed = indexed();
        List<RunSummary> runs = new ArrayList<>();
        List<String> unindexed = new ArrayList<>();
        for (String name : folder.names()) {
            RunSummary known = indexed.remove(name);
            if (known != null) {
                runs.add(known);
            } else if (name.endsWith(SUFFIX)) {
                unindexed.add(name);
            }
        }
        runs.addAll(ManyFiles.read(unindexed, this::readSummary, warn));
        if (unindexed.size() > MOST_UNINDEXED_RUNS || !indexed.isEmpty()) {
            try {
                folder.write(INDEX, out -> RunJson.writeLines(runs, out));
            } catch (IOException readOnly) {
                // The next listing is as slow as this one.
            }
        }
        return runs;
    }

    private Map<String, RunSummary> indexed() {
        Map<String, RunSummary> byFile = new HashMap<>();
        try (InputStream in = folder.open(INDEX)) {
            RunJson.readLines(in, INDEX, RunSummary.class, Set.of()).forEach(run -> byFile.put(run.id() + SUFFIX, run));
        } catch (IOException | MillraceException missingOrDamaged) {
            // The runs' own files say the same.
        }
        return byFile;
    }

    private RunSummary readSummary(String name) throws IOException {
        try (InputStream in = folder.open(name)) {
            return RunJson.readOne(in, folder.path() + "/" + name, RunSummary.class, Set.of());
        }
    }
}
