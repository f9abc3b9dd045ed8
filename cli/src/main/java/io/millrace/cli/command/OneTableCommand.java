package io.millrace.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A template whose inputs together are one table. */
abstract class OneTableCommand extends TemplateCommand {
    @Parameters(arity = "1..*", paramLabel = "INPUT", description = INPUT_HELP)
    private List<String> inputs = new ArrayList<>();

    @Override
    final List<String> inputs() {
        return inputs;
    }
}
