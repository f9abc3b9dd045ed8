package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.tuning.EarlierRuns;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;

/**
 * Which run last had each job, by its signature. A small file for each points at the run's record, so a look-up costs the
 * same in any history, and a run whose record is deleted is forgotten.
 */
final class LatestJobs {
    private static final int MOST_BYTES = 256;

    /** {@code stage} is counted from 0. */
    record Place(String runId, int stage) {}

    private final PrivateFolder folder;
    private final String subfolder;

    LatestJobs(PrivateFolder folder, String subfolder) {
        this.folder = folder;
        this.subfolder = subfolder;
    }

    /** Templates size their stages from their plans, and a job that read no files cannot be scaled. */
    void add(RunRecord run) throws IOException {
        if (run.status() != RunRecord.Status.SUCCEEDED || run.plan() != null) {
            return;
        }
        Map<String, Integer> stages = new HashMap<>();
        for (int index = 0; index < run.stages().size(); index++) {
            RunRecord.Stage stage = run.stages().get(index);
            JobSetup setup = stage.setup();
            if (setup != null && stage.counter("BYTES_READ") >= EarlierRuns.LEAST_INPUT_BYTES) {
                int place = index;
                EarlierRuns.signature(stage.name(), setup.settings())
                        .ifPresent(signature -> stages.put(signature, place));
            }
        }
        for (Map.Entry<String, Integer> job : stages.entrySet()) {
            folder.write(file(job.getKey()), out -> out.write((run.id() + " " + job.getValue()).getBytes(UTF_8)));
        }
    }

    Place find(String signature) throws IOException {
        try (InputStream in = folder.open(file(signature))) {
            String[] words = new String(in.readNBytes(MOST_BYTES), UTF_8).split(" ", 2);
            return new Place(words[0], Integer.parseInt(words[1]));
        }
    }

    private String file(String signature) {
        return subfolder + "/_job-" + signature;
    }
}
