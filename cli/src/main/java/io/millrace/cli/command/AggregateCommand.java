package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace aggregate}. */
@Command(
        name = AggregateCommand.NAME,
        customSynopsis = "millrace aggregate INPUT... [--by EXPRS] --agg EXPRS [OPTION]...",
        description = "Group rows and aggregate each group.",
        footer = {
            "  millrace aggregate examples/orders.parquet --agg 'count(*) as orders, avg(amount) as mean'",
            "  millrace aggregate examples/orders.parquet --where \"status = 'paid'\" --by customer_id \\",
            "      --agg 'sum(amount) as revenue' --having 'revenue > 1000' -o best-customers"
        })
final class AggregateCommand extends TemplateCommand {
    static final String NAME = "aggregate";

    @Parameters(arity = "1..*", paramLabel = "INPUT", description = "A Parquet file, folder or glob.")
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private final GroupingOptions grouping = new GroupingOptions();

    @Override
    String commandName() {
        return NAME;
    }

    @Override
    List<String> inputs() {
        return inputs;
    }

    @Override
    Template<?> template(Configuration conf) {
        return grouping.applyTo(Millrace.aggregate(conf, inputs));
    }
}
