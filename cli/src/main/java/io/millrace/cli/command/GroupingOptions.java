package io.millrace.cli.command;

import io.millrace.jobs.GroupingTemplate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that can group and aggregate. */
final class GroupingOptions {
    @Option(names = "--by", order = -1, paramLabel = "EXPRS", description = "Group by these. May be repeated.")
    private List<String> groups = new ArrayList<>();

    @Option(
            names = "--agg",
            order = -1,
            paramLabel = "EXPRS",
            description = "Aggregates, as in 'sum(price) as revenue'. May be repeated.")
    private List<String> aggregates = new ArrayList<>();

    @Option(
            names = "--having",
            order = -1,
            paramLabel = "EXPR",
            description = "Keep the groups for which this is true.")
    private @Nullable String having;

    <T extends GroupingTemplate<T>> T applyTo(T template) {
        groups.forEach(template::by);
        aggregates.forEach(template::aggregate);
        InputCommand.ifGiven(having, template::having);
        return template;
    }
}
