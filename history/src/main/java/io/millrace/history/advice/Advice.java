package io.millrace.history.advice;

import io.millrace.core.ByteSize;
import io.millrace.core.RunRecord;
import io.millrace.history.Finding;
import io.millrace.history.advice.Diagnosis.Change;
import io.millrace.tuning.Footprint;
import io.millrace.tuning.ProfileKey;
import io.millrace.tuning.ProfileText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Why a run was slow, and the profile that mends what a profile can. */
public final class Advice {
    private final RunRecord run;
    private final List<Diagnosis> diagnoses = new ArrayList<>();

    /** Examines the run. {@link io.millrace.history.History#find} gives the fullest record of one. */
    public Advice(RunRecord run) {
        this.run = run;
        for (int number = 1; number <= run.stages().size(); number++) {
            Examined job = new Examined(run, number);
            // Later rules keep quiet about what an earlier finding explains.
            new ShuffleRules(job).check();
            new TaskSizeRules(job).check();
            new StragglerRules(job).check();
            new ResourceRules(job).check();
            diagnoses.addAll(job.found());
        }
        diagnoses.sort(
                Comparator.comparingLong(diagnosis -> -diagnosis.finding().millisLost()));
    }

    /** The costliest first. Their losses may overlap. */
    public List<Finding> findings() {
        return diagnoses.stream().map(Diagnosis::finding).toList();
    }

    /** The stages, counted from 1, whose attempts are not known, so that little can be said of them. */
    public List<Integer> unexaminedStages() {
        return IntStream.rangeClosed(1, run.stages().size())
                .filter(number -> run.stages().get(number - 1).attempts().isEmpty())
                .boxed()
                .toList();
    }

    /** The text of a profile that extends {@code auto}. */
    public String profile() {
        Map<ProfileKey, String> values = new EnumMap<>(ProfileKey.class);
        Map<ProfileKey, String> reasons = new EnumMap<>(ProfileKey.class);
        for (Diagnosis diagnosis : diagnoses) {
            for (Change change : diagnosis.changes()) {
                String known = values.get(change.key());
                if (known == null || isLarger(change.value(), known)) {
                    values.put(change.key(), change.value());
                    reasons.put(change.key(), diagnosis.fault().title());
                }
            }
        }
        // Two stages may ask for a buffer and for a container that do not go together.
        String buffer = values.get(ProfileKey.SPILL_BUFFER);
        if (buffer != null) {
            String least = Footprint.containerFor(ByteSize.parse(buffer) / ByteSize.MIB) + "m";
            values.computeIfPresent(
                    ProfileKey.MAP_MEMORY, (key, container) -> isLarger(least, container) ? least : container);
        }
        return ProfileText.overAuto("Advised after run " + run.id().replaceAll("[^\\w-]", "?") + ".", values, reasons);
    }

    /** Of two sizes the larger is the safer. Of two words, the one for the costlier finding stays. */
    private static boolean isLarger(String value, String than) {
        return Character.isDigit(value.charAt(0)) && ByteSize.parse(value) > ByteSize.parse(than);
    }
}
