package io.millrace.cli.command;

import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace aggregate}. */
@Command(
        customSynopsis = "millrace aggregate INPUT... [--by EXPRS] --agg EXPRS [OPTION]...",
        description = "Group rows and aggregate each group.",
        footer = {
            "  millrace aggregate examples/orders.parquet --agg 'count(*) as orders, avg(amount) as mean'",
            "  millrace aggregate examples/orders.parquet --where \"status = 'paid'\" --by customer_id \\",
            "      --agg 'sum(amount) as revenue' --having 'revenue > 1000' -o best-customers"
        })
final class AggregateCommand extends OneTableCommand {
    @Mixin
    private final GroupingOptions grouping = new GroupingOptions();

    @Override
    Template<?> template(Configuration conf) {
        return grouping.applyTo(Millrace.aggregate(conf, inputs()));
    }
}
