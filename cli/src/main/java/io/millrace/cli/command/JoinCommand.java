package io.millrace.cli.command;

import io.millrace.jobs.JoinStrategy;
import io.millrace.jobs.JoinTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import io.millrace.skewjoin.JoinType;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace join}. */
@Command(
        name = JoinCommand.NAME,
        customSynopsis = "millrace join LEFT RIGHT --on KEYS [--by EXPRS --agg EXPRS] [OPTION]...",
        description = "Join two tables, however skewed their keys, and optionally aggregate the result.",
        footer = {
            "  millrace join examples/orders.parquet examples/customers.parquet --on customer_id \\",
            "      --by region --agg 'count(*) as orders, sum(amount) as revenue'",
            "  millrace join examples/orders.parquet examples/customers.parquet --type left \\",
            "      --on 'l.customer_id = r.customer_id' --select 'order_id, region' -o joined"
        })
final class JoinCommand extends TemplateCommand {
    static final String NAME = "join";

    @Parameters(index = "0", paramLabel = "LEFT", description = "A Parquet file, folder or glob; l in expressions.")
    private String left = "";

    @Parameters(index = "1", paramLabel = "RIGHT", description = "Likewise; r in expressions.")
    private String right = "";

    @Option(
            names = "--on",
            required = true,
            paramLabel = "KEYS",
            order = -6,
            description = "Columns that both sides have, as in k1,k2, or a condition, as in 'l.a = r.b'.")
    private String on = "";

    @Option(names = "--type", paramLabel = "TYPE", order = -5, description = "inner (the default) or left.")
    private @Nullable JoinType type;

    @Option(
            names = "--strategy",
            paramLabel = "STRATEGY",
            order = -4,
            description = "auto (the default), broadcast, hash or skew.")
    private @Nullable JoinStrategy strategy;

    @Option(
            names = "--left-where",
            paramLabel = "EXPR",
            order = -3,
            description = "Filter the left side before the join.")
    private @Nullable String leftWhere;

    @Option(
            names = "--right-where",
            paramLabel = "EXPR",
            order = -2,
            description = "Filter the right side before the join.")
    private @Nullable String rightWhere;

    @Mixin
    private final GroupingOptions grouping = new GroupingOptions();

    @Override
    String commandName() {
        return NAME;
    }

    @Override
    List<String> inputs() {
        return List.of(left, right);
    }

    @Override
    Template<?> template(Configuration conf) {
        JoinTemplate join = Millrace.join(conf, left, right).on(on);
        ifGiven(type, join::type);
        ifGiven(strategy, join::strategy);
        ifGiven(leftWhere, join::leftWhere);
        ifGiven(rightWhere, join::rightWhere);
        return grouping.applyTo(join);
    }
}
