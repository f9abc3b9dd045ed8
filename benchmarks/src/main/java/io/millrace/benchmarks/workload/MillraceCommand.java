package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.process.Checkout;
import io.millrace.benchmarks.process.Jvm;
import io.millrace.benchmarks.process.MillraceScript;
import io.millrace.benchmarks.process.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Millrace, through its public command. In an argument, {@code @orders} stands for that table's folder. */
public record MillraceCommand(List<String> arguments) implements Launcher {
    public static MillraceCommand of(String... arguments) {
        return new MillraceCommand(List.of(arguments));
    }

    public MillraceCommand with(String... more) {
        return new MillraceCommand(
                Stream.concat(arguments.stream(), Stream.of(more)).toList());
    }

    @Override
    public ProcessBuilder command(Workload workload, Trial trial) {
        return MillraceScript.process(
                with("--report", trial.report().toString()).argumentsFor(workload, trial), trial);
    }

    /** A JVM with no flag but its heap's size, which does the same through the Java API. */
    ProcessBuilder program(Workload workload, Trial trial) throws IOException {
        return trial.atHome(Jvm.running(
                List.of("-Xmx" + trial.heapMegabytes() + "m"),
                Checkout.libraryClassPath(),
                LibraryProgram.class,
                argumentsFor(workload, trial)));
    }

    /** With the tables' folders, and the output. */
    public List<String> argumentsFor(Workload workload, Trial trial) {
        List<String> command = new ArrayList<>();
        for (String argument : arguments) {
            command.add(argument.replace("@", trial.dataFolder() + "/"));
        }
        command.addAll(List.of(
                "--format",
                workload.result().format().toString(),
                "--codec",
                workload.result().format().codec(),
                "-o",
                trial.output().toString()));
        return command;
    }
}
