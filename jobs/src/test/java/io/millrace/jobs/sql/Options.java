package io.millrace.jobs.sql;

import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Plans a template from options as they stand on the command line, and prints plans. */
final class Options {
    private final Map<String, List<String>> values = new HashMap<>();

    private Options(String... options) {
        for (int index = 0; index < options.length; index += 2) {
            values.computeIfAbsent(options[index], unused -> new ArrayList<>()).add(options[index + 1]);
        }
    }

    static PlanNode aggregate(Table table, String... options) {
        return QueryPlanner.aggregate(table, new Options(options).clauses());
    }

    static PlanNode join(Table left, Table right, JoinType type, String on, String... options) {
        Options parsed = new Options(options);
        return QueryPlanner.join(
                new JoinSide(left, parsed.one("--left-where")),
                new JoinSide(right, parsed.one("--right-where")),
                on,
                type,
                parsed.clauses());
    }

    static PlanNode ordered(Table table, String... options) {
        Options parsed = new Options(options);
        String limit = parsed.one("--limit");
        return QueryPlanner.ordered(
                table,
                parsed.one("--where"),
                parsed.one("--per"),
                parsed.one("--by"),
                limit == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(limit)),
                parsed.one("--select"),
                "--per",
                "--by");
    }

    private Clauses clauses() {
        return new Clauses(
                one("--where"),
                values.getOrDefault("--by", List.of()),
                values.getOrDefault("--agg", List.of()),
                one("--having"),
                one("--select"));
    }

    private String one(String option) {
        return values.containsKey(option) ? values.get(option).get(0) : null;
    }

    /** One line for each node, with its inputs indented below it. */
    static String print(PlanNode node) {
        if (node instanceof PlanNode.Read read) {
            return "Read " + read.table().name() + " " + read.schema().names()
                    + (read.skipFilter() == null ? "" : " skip " + read.skipFilter()) + "\n";
        }
        if (node instanceof PlanNode.Filter filter) {
            return "Filter " + filter.condition() + "\n" + print(filter.input()).indent(2);
        }
        if (node instanceof PlanNode.Project project) {
            return "Project " + project.expressions() + "\n"
                    + print(project.input()).indent(2);
        }
        if (node instanceof PlanNode.Aggregate aggregate) {
            return "Aggregate "
                    + aggregate.input().schema().select(aggregate.keys()).names() + " " + aggregate.calls() + "\n"
                    + print(aggregate.input()).indent(2);
        }
        if (node instanceof PlanNode.Sort sort) {
            List<String> keys = sort.keys().stream()
                    .map(key -> sort.schema().field(key.column()).name()
                            + (key.descending() ? " desc" : "")
                            + (key.nullsFirst() ? " nulls first" : " nulls last"))
                    .toList();
            return "Sort " + sort.schema().select(sort.per()).names() + " " + keys
                    + (sort.limit().isPresent() ? " limit " + sort.limit().getAsLong() : "") + "\n"
                    + print(sort.input()).indent(2);
        }
        PlanNode.Join join = (PlanNode.Join) node;
        return join.type() + " join " + join.leftKeys() + " = " + join.rightKeys()
                + (join.condition() == null ? " " : " if " + join.condition() + " ")
                + join.schema().names() + "\n" + (print(join.left()) + print(join.right())).indent(2);
    }
}
