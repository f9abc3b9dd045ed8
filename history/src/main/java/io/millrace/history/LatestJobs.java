package io.millrace.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.tuning.EarlierRuns;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which run last had each job, by its signature. A small file for each points at the run's record, so a look-up costs the
 * same in any history, and a run whose record is deleted is forgotten.
 */
final class LatestJobs {
    private static final int MOST_BYTES = 256;
    private static final String REFUSED = "-refused";

    /** {@code stage} is counted from 0. */
    record Place(String runId, int stage) {}

    private final PrivateFolder folder;
    private final String subfolder;

    LatestJobs(PrivateFolder folder, String subfolder) {
        this.folder = folder;
        this.subfolder = subfolder;
    }

    void add(RunRecord run) throws IOException {
        if (run.status() == RunRecord.Status.SUCCEEDED) {
            pointAt(run);
        } else if (run.status() == RunRecord.Status.FAILED) {
            noteRefusals(run);
            forgetWhatMisled(run);
        }
    }

    private void pointAt(RunRecord run) throws IOException {
        Map<String, Integer> stages = new HashMap<>();
        for (int index = 0; index < run.stages().size(); index++) {
            int place = index;
            RunRecord.Stage stage = run.stages().get(index);
            // A job that read no files cannot be scaled.
            if (run.plan() != null || stage.counter("BYTES_READ") >= EarlierRuns.LEAST_INPUT_BYTES) {
                signature(run, stage).ifPresent(signature -> stages.put(signature, place));
            }
        }
        for (Map.Entry<String, Integer> job : stages.entrySet()) {
            folder.write(file(job.getKey()), out -> out.write((run.id() + " " + job.getValue()).getBytes(UTF_8)));
        }
    }

    /** Only a success replaces a lesson, so one that fails a job would fail it for ever. */
    private void forgetWhatMisled(RunRecord run) throws IOException {
        if (run.decisions().stream().anyMatch(decision -> decision.setting().endsWith(EarlierRuns.DECISION))) {
            for (String signature : signatures(run, stage -> true)) {
                folder.delete(file(signature));
            }
        }
    }

    /** YARN ends a job whose containers exceed a limit of its queue or nodes, which the client cannot see. */
    private void noteRefusals(RunRecord run) throws IOException {
        if (run.decisions().stream().anyMatch(decision -> decision.reason().startsWith(EarlierRuns.CONTAINER_REASON))) {
            for (String signature : signatures(run, stage -> stage.counter("TOTAL_LAUNCHED_MAPS") == 0)) {
                folder.write(
                        file(signature) + REFUSED, out -> out.write(run.id().getBytes(UTF_8)));
            }
        }
    }

    /** The run in which this job started no task with a learned container. */
    Optional<String> refusedRun(String signature) throws IOException {
        String file = file(signature) + REFUSED;
        return folder.has(file) ? Optional.of(text(file)) : Optional.empty();
    }

    private static List<String> signatures(RunRecord run, Predicate<RunRecord.Stage> which) {
        return run.stages().stream()
                .filter(which)
                .flatMap(stage -> signature(run, stage).stream())
                .toList();
    }

    private static Optional<String> signature(RunRecord run, RunRecord.Stage stage) {
        JobSetup setup = stage.setup();
        if (setup == null) {
            return Optional.empty();
        }
        return run.plan() != null
                ? Optional.ofNullable(setup.settings().get(JobSetup.STAGE_SIGNATURE))
                : EarlierRuns.signature(stage.name(), setup.settings());
    }

    Place find(String signature) throws IOException {
        String[] words = text(file(signature)).split(" ", 2);
        return new Place(words[0], Integer.parseInt(words[1]));
    }

    private String text(String file) throws IOException {
        try (InputStream in = folder.open(file)) {
            return new String(in.readNBytes(MOST_BYTES), UTF_8);
        }
    }

    private String file(String signature) {
        return subfolder + "/_job-" + signature;
    }
}
