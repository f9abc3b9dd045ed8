package io.millrace.cli.console;

import io.millrace.core.RunRecord;
import io.millrace.history.Finding;
import io.millrace.history.Shown;
import io.millrace.history.advice.Difference;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What {@code advise} prints. */
public final class AdviceText {
    private AdviceText() {}

    public static String findings(RunRecord run, List<Finding> findings) {
        StringJoiner text = new StringJoiner("\n");
        text.add(TerminalText.oneLine(run.name() + " (" + run.id() + "): " + Shown.of(run.status()) + " after "
                + Shown.duration(run.millis())));
        if (run.error() != null) {
            text.add(TerminalText.oneLine(run.error()));
        }
        if (findings.isEmpty()) {
            text.add("No findings.");
        }
        int number = 0;
        for (Finding finding : findings) {
            text.add("\n%d. %s, stage %d: about %s lost"
                            .formatted(
                                    ++number, finding.title(), finding.stage(), Shown.duration(finding.millisLost())))
                    .add("   Evidence: " + TerminalText.oneLine(finding.evidence()))
                    .add("   Cure: " + TerminalText.oneLine(finding.cure()));
        }
        return text.toString();
    }

    public static String differences(RunRecord good, List<Difference> differences) {
        String since = "since " + TerminalText.oneLine(good.id());
        if (differences.isEmpty()) {
            return "\nNothing has changed " + since + ".";
        }
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.of("  stage", "what", "then", "now"));
        for (Difference each : differences) {
            lines.add(List.of(
                    "  " + (each.stage() == 0 ? "all" : Integer.toString(each.stage())),
                    each.subject(),
                    each.before(),
                    each.now()));
        }
        return "\nChanged " + since + "\n" + TerminalText.columns(lines, column -> false);
    }
}
