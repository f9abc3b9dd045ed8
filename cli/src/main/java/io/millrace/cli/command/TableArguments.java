package io.millrace.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The inputs of a command that takes them together as one table. */
final class TableArguments {
    @Parameters(arity = "1..*", paramLabel = "INPUT", description = InputCommand.INPUT_HELP)
    private List<String> inputs = new ArrayList<>();

    List<String> inputs() {
        return inputs;
    }
}
