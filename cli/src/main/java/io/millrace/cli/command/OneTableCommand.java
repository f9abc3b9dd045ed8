package io.millrace.cli.command;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** A template whose inputs together are one table. */
abstract class OneTableCommand extends TemplateCommand {
    @Mixin
    private final TableArguments arguments = new TableArguments();

    @Override
    final List<String> inputs() {
        return arguments.inputs();
    }

    /** Any word that belongs to no option is an input, as "desc" is in {@code --by year desc}. */
    @Override
    final Optional<String> hint(MillraceException failure) {
        if (failure.code() != ErrorCode.PATH_NOT_FOUND) {
            return Optional.empty();
        }
        return inputs().stream()
                .skip(1)
                .filter(input -> failure.detail().contains(" " + input + " "))
                .findFirst()
                .map(input -> "\"" + input + "\" was taken for a further input. An output needs -o before it, and an"
                        + " option's value needs quotes if it has spaces.");
    }
}
