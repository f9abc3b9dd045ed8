package io.millrace.tuning.run;

import io.millrace.core.Decision;
import io.millrace.tuning.Tuning;
import java.util.List;

/** A job between its tuning and its submission. */
record TunedJob(String name, boolean isLocal, Tuning tuning, Runnable undoing) {
    List<Decision> decisions() {
        return tuning.decisions();
    }

    void undo() {
        undoing.run();
    }

    String describe(int stage) {
        StringBuilder text = new StringBuilder("Stage " + stage + ": " + name);
        for (Decision decision : decisions()) {
            text.append("\n  " + decision.setting() + " = " + decision.value() + ": " + decision.reason());
        }
        tuning.warnings().forEach(warning -> text.append("\n  Warning: ").append(warning));
        return text.toString();
    }
}
