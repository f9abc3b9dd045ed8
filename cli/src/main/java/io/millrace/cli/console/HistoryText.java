package io.millrace.cli.console;

import io.millrace.core.ByteSize;
import io.millrace.core.PlanFacts;
import io.millrace.core.RunRecord;
import io.millrace.core.SpeculativeCopy;
import io.millrace.history.RunFacts;
import io.millrace.history.Shown;
import io.millrace.history.TableUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What {@code history show} and {@code history filters} print. */
public final class HistoryText {
    private HistoryText() {}

    public static String run(RunRecord run) {
        List<List<String>> facts = new ArrayList<>();
        RunFacts.of(run).forEach((label, value) -> facts.add(List.of(label, value)));
        StringJoiner text = new StringJoiner("\n");
        text.add(TerminalText.oneLine(run.name())).add(TerminalText.columns(facts, column -> false));
        int number = 0;
        for (RunRecord.Stage stage : run.stages()) {
            List<List<String>> lines = new ArrayList<>();
            RunFacts.of(stage).forEach((label, value) -> lines.add(List.of("  " + label, value)));
            text.add("\nStage " + ++number + ": " + TerminalText.oneLine(stage.name()))
                    .add(TerminalText.columns(lines, column -> false));
            for (SpeculativeCopy copy : SpeculativeCopy.among(stage.attempts())) {
                text.add(TerminalText.oneLine("  A copy of " + Shown.of(copy.type()) + " " + copy.task() + " "
                        + RunFacts.outcome(copy) + ": " + copy.why()));
            }
        }
        if (!run.decisions().isEmpty()) {
            text.add("\nDecisions");
            run.decisions()
                    .forEach(decision -> text.add(TerminalText.oneLine(
                            "  " + decision.setting() + " = " + decision.value() + ": " + decision.reason())));
        }
        return text.toString();
    }

    public static String usage(List<TableUsage> tables) {
        return tables.stream().map(HistoryText::usage).collect(Collectors.joining("\n\n"));
    }

    private static String usage(TableUsage table) {
        StringJoiner text = new StringJoiner("\n");
        text.add(TerminalText.oneLine(table.table()));
        text.add("  " + Shown.count(table.scans(), "scan") + " read " + ByteSize.format(table.bytesRead())
                + ", of which "
                + ByteSize.format(table.bytesWasted()) + " (" + Shown.percent(table.bytesWasted(), table.bytesRead())
                + ") held rows that filters dropped.");
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.of("  column", "filtered", "joined", "grouped", "wasted"));
        for (TableUsage.Column column : table.columns()) {
            lines.add(List.of(
                    "  " + column.name(),
                    Shown.count(column.filters()),
                    Shown.count(column.scans(PlanFacts.Role.JOIN)),
                    Shown.count(column.scans(PlanFacts.Role.GROUP)),
                    ByteSize.format(column.bytesWasted())));
        }
        if (lines.size() > 1) {
            text.add(TerminalText.columns(lines, column -> column > 0));
        }
        table.suggestedPartition()
                .ifPresent(column -> text.add("  Suggested: --partition-by " + TerminalText.oneLine(column)));
        if (!table.suggestedZOrder().isEmpty()) {
            text.add("  Suggested: --zorder " + TerminalText.oneLine(String.join(",", table.suggestedZOrder())));
        }
        return text.toString();
    }
}
