package io.millrace.cli.command;

import io.millrace.cli.console.AdviceText;
import io.millrace.cli.console.Console;
import io.millrace.cli.console.ReportFile;
import io.millrace.core.RunRecord;
import io.millrace.history.History;
import io.millrace.history.advice.Advice;
import io.millrace.history.advice.Difference;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "millrace advise [RUN|JOB_ID|APPLICATION_ID|FILE.jhist] [--compare RUN] [-o PROFILE.yaml]",
        description = "Say why a run was slow, and write the profile that mends it.",
        footer = {
            "  millrace advise last -o nightly.yaml",
            "  millrace advise application_1798000000000_0042 --compare job_1798000000000_0017"
        })
final class AdviseCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = HistoryCommand.RUN)
    private String run = "last";

    @Option(names = "--compare", paramLabel = "RUN", description = "Also print what has changed since this good run.")
    private @Nullable String compare;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the cures as a profile, to a local file.")
    private @Nullable String output;

    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        ReportFile file = output == null
                ? null
                : ReportFile.check("-o", output, compare == null ? List.of(run) : List.of(run, compare));
        History history = History.open(conf.get(), console::warn);
        RunRecord record = history.find(run);
        RunRecord good = compare == null ? null : history.find(compare);
        Advice advice = new Advice(record);
        advice.unexaminedStages()
                .forEach(stage -> console.warn("The tasks of stage " + stage
                        + " are not known, so it was not examined. Give its .jhist file."));
        console.print(AdviceText.findings(record, advice.findings()));
        if (good != null) {
            console.print(AdviceText.differences(good, Difference.between(good, record)));
        }
        if (file != null) {
            file.writeText(advice.profile());
            console.say("Wrote " + output + ". Use it with --profile.");
        }
        return Cli.DONE;
    }
}
