package io.millrace.cli.command;

import io.millrace.jobs.JoinStrategy;
import io.millrace.jobs.JoinTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import io.millrace.skewjoin.JoinType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace join}. */
@Command(
        customSynopsis = "millrace join LEFT RIGHT --on KEYS [--by EXPRS --agg EXPRS] [OPTION]...",
        description = "Join two tables, however skewed their keys, and optionally aggregate the result.",
        footer = {
            "  millrace join examples/orders.parquet examples/customers.parquet --on customer_id \\",
            "      --by region --agg 'count(*) as orders, sum(amount) as revenue'",
            "  millrace join examples/orders.parquet examples/customers.parquet --type left \\",
            "      --on 'l.customer_id = r.customer_id' --select 'order_id, region' -o joined"
        })
final class JoinCommand extends TemplateCommand {
    @Parameters(index = "0", paramLabel = "LEFT", description = "A file, folder, glob or table; l in expressions.")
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

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            order = -5,
            description = "inner (the default), left, right, full, semi or anti.")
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

    @Option(
            names = "--left-option",
            paramLabel = "KEY=VALUE",
            order = -2,
            description = "A read option for the left side alone.")
    private Map<String, String> leftOptions = new LinkedHashMap<>();

    @Option(names = "--right-option", paramLabel = "KEY=VALUE", order = -2, description = "Likewise for the right.")
    private Map<String, String> rightOptions = new LinkedHashMap<>();

    @Mixin
    private final GroupingOptions grouping = new GroupingOptions();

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
        leftOptions.forEach(join::leftOption);
        rightOptions.forEach(join::rightOption);
        return grouping.applyTo(join);
    }
}
