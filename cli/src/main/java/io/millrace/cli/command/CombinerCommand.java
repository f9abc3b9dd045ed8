package io.millrace.cli.command;

import io.millrace.cli.console.Console;
import io.millrace.combiners.proof.CombinerFaults;
import io.millrace.combiners.proof.ProgramScan;
import io.millrace.combiners.proof.ReducerProof;
import io.millrace.combiners.proof.Rounding;
import io.millrace.combiners.proof.Verdict;
import io.millrace.tuning.Combiners;
import io.millrace.tuning.Profile;
import io.millrace.tuning.run.ProgramClasses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "millrace combiner [--profile NAME|FILE] JAR CLASS",
        description = "Say whether a reducer can have a combiner, and why.",
        footer = {
            "  millrace combiner etl.jar 'com.example.Sessions$Total'",
            "%nThe answer starts with combinable or not-combinable. The exit status is 0 for both."
        })
final class CombinerCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "JAR", description = "The program. None of its code runs.")
    private String jar = "";

    @Parameters(index = "1", paramLabel = "CLASS", description = "The reducer, with its package.")
    private String reducer = "";

    @Option(names = "--profile", paramLabel = "NAME|FILE", description = "Decides on floating-point sums.")
    private String profile = Profile.AUTO.name();

    @Override
    int run(Supplier<Configuration> conf, Console console) throws IOException {
        Rounding rounding = Combiners.rounding(Profile.of(profile, conf.get()));
        try (ProgramClasses program = ProgramClasses.open(Path.of(jar), global.given())) {
            String name = program.binaryName(reducer);
            Verdict verdict = ReducerProof.of(program.loader(), name, rounding);
            console.print(verdict.toString());
            if (verdict.fold().isPresent()) {
                ProgramScan.obstacleIn(Path.of(jar))
                        .ifPresent(
                                obstacle -> console.say("But no job of this jar gets a combiner: " + obstacle + "."));
            }
            CombinerFaults.find(program.loader(), name)
                    .ifPresent(fault -> console.say("Never use this class itself as a combiner: " + fault + "."));
        }
        return Cli.DONE;
    }
}
