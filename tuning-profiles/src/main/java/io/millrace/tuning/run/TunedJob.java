package io.millrace.tuning.run;

import io.millrace.core.Decision;
import io.millrace.core.JobSetup;
import io.millrace.core.Secrets;
import io.millrace.tuning.Tuning;
import java.util.List;
import java.util.function.Supplier;

/** A job between its tuning and its submission. {@code setup} is read at the submission, once the splits are known. */
record TunedJob(
        String name, boolean isLocal, Tuning tuning, Secrets secrets, Supplier<JobSetup> setup, Runnable undoing) {
    List<Decision> decisions() {
        return tuning.decisions().stream().map(secrets::scrub).toList();
    }

    void undo() {
        undoing.run();
    }

    String describe(int stage) {
        StringBuilder text = new StringBuilder("Stage " + stage + ": " + name);
        for (Decision decision : decisions()) {
            text.append("\n  " + decision.setting() + " = " + decision.value() + ": " + decision.reason());
        }
        tuning.warnings().forEach(warning -> text.append("\n  Warning: ").append(secrets.scrub(warning)));
        return text.toString();
    }
}
