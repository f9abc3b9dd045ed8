package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.tuning.EarlierRuns;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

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

    void add(RunRecord run) throws IOException {
        if (run.status() != RunRecord.Status.SUCCEEDED) {
            return;
        }
        Map<String, Integer> stages = new HashMap<>();
        for (int index = 0; index < run.stages().size(); index++) {
            int place = index;
            signature(run, run.stages().get(index)).ifPresent(signature -> stages.put(signature, place));
        }
        for (Map.Entry<String, Integer> job : stages.entrySet()) {
            folder.write(file(job.getKey()), out -> out.write((run.id() + " " + job.getValue()).getBytes(UTF_8)));
        }
    }

    /** A job that read no files cannot be scaled. */
    private static Optional<String> signature(RunRecord run, RunRecord.Stage stage) {
        JobSetup setup = stage.setup();
        if (setup == null) {
            return Optional.empty();
        }
        if (run.plan() != null) {
            return Optional.ofNullable(setup.settings().get(JobSetup.STAGE_SIGNATURE));
        }
        return stage.counter("BYTES_READ") < EarlierRuns.LEAST_INPUT_BYTES
                ? Optional.empty()
                : EarlierRuns.signature(stage.name(), setup.settings());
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
