package io.millrace.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes queries that mean the same to Spark and DuckDB, over the tables {@code t0} to {@code t2}. Every table and
 * subquery has the numbers {@code a}, {@code b} and {@code c} and the string {@code s}.
 */
final class RandomQueries {
    private final Random random;
    private final List<String> tables = new ArrayList<>(List.of("t0", "t1", "t2"));
    private int aliases;

    RandomQueries(long seed) {
        this.random = new Random(seed);
        random.nextLong();
    }

    String next() {
        if (!chance(6)) {
            return query(2, List.of());
        }
        String definition = query(1, List.of());
        tables.addAll(List.of("w", "w", "w"));
        return "with w as (" + definition + ") " + query(1, List.of());
    }

    /** {@code outer} is the aliases of enclosing queries. */
    private String query(int depth, List<String> outer) {
        if (depth > 0 && chance(7)) {
            String operator = any("union", "union all", "intersect", "intersect all", "except", "except all");
            return "(" + query(depth - 1, outer) + ") " + operator + " (" + query(depth - 1, outer) + ")";
        }
        List<String> own = new ArrayList<>();
        String from = from(depth, own, outer);
        List<String> visible = Stream.concat(own.stream(), outer.stream()).toList();
        if (!outer.isEmpty() && !chance(4)) {
            from += " where " + number(own) + " " + any("=", "=", "=", "<>", "<") + " " + number(outer);
            from += chance(2) ? " and " + condition(depth, visible) : "";
        } else if (chance(2)) {
            from += " where " + condition(depth, visible);
        }
        String select = chance(3) ? grouped(depth, own, from) : plain(depth, own, visible, from);
        if (!chance(6)) {
            return select;
        }
        // Rows that tie in all columns cannot be told apart.
        return select + " order by 1" + direction() + ", b" + direction() + ", 3, 4" + direction() + " limit "
                + random.nextInt(6) + (chance(3) ? " offset " + random.nextInt(3) : "");
    }

    private String from(int depth, List<String> own, List<String> outer) {
        StringBuilder from = new StringBuilder(source(depth, own, outer));
        while (own.size() < 3 && chance(3)) {
            List<String> left = List.copyOf(own);
            String type = any("", "", "left", "left", "right", "full", "cross", "semi", "anti");
            from.append(" " + type + " join " + source(depth, own, List.of()));
            List<String> right = List.of(own.get(own.size() - 1));
            if (!type.equals("cross")) {
                from.append(" on " + number(left) + " " + any("=", "=", "=", "<", "is not distinct from") + " "
                        + number(right));
                from.append(chance(3) ? any(" and ", " and ", " or ") + condition(0, own) : "");
            }
            if (type.equals("semi") || type.equals("anti")) {
                own.removeAll(right);
            }
        }
        return from.toString();
    }

    private String source(int depth, List<String> own, List<String> outer) {
        String rows = depth > 0 && chance(4) ? "(" + query(depth - 1, outer) + ")" : any(tables);
        own.add("x" + aliases++);
        return rows + " " + own.get(own.size() - 1);
    }

    private String plain(int depth, List<String> own, List<String> visible, String from) {
        String third = chance(4) ? window(own) : value(depth, visible);
        return "select %s%s as a, %s as b, %s as c, %s.s as s from %s"
                .formatted(chance(6) ? "distinct " : "", number(own), value(depth, visible), third, any(own), from);
    }

    private String grouped(int depth, List<String> own, String from) {
        String having =
                chance(3) ? " having " + aggregate(own) + any(" > 1", " is null", " in (select a from t1)") : "";
        if (chance(4)) {
            return "select %s as a, %s as b, %s as c, min(%s.s) as s from %s%s"
                    .formatted(aggregate(own), aggregate(own), aggregate(own), any(own), from, having);
        }
        String alias = any(own);
        String key = alias + any(".a", ".b");
        String text = any(own) + ".s";
        String keys = any(
                        "%s, %s",
                        "%s, %s",
                        "%s, %s",
                        "rollup(%s, %s)",
                        "cube(%s, %s)",
                        "%s, rollup(%s)",
                        "grouping sets ((%s), (%s), (), (%1$s))")
                .formatted(key, text);
        String third = switch (random.nextInt(6)) {
            case 0 -> "grouping(" + key + ") + 2 * grouping(" + text + ")";
            case 1 -> "rank() over (partition by " + text + " order by " + aggregate(own) + ")";
            case 2 -> depth == 0 ? key : "(select count(*) from t1 y where y.a " + any("=", "<") + " " + key + ")";
            default -> aggregate(own);
        };
        return "select %s as a, %s as b, %s as c, %s as s from %s group by %s%s"
                .formatted(key, aggregate(own), third, text, from, keys, having);
    }

    private String aggregate(List<String> own) {
        String call = any(
                        "count(*)",
                        "count(%s)",
                        "sum(%s)",
                        "min(%s)",
                        "max(%s)",
                        "count(distinct %s)",
                        "sum(distinct %s)")
                .formatted(number(own));
        return chance(6) ? call + " filter (where " + condition(0, own) + ")" : call;
    }

    /** A function that depends on the order of ties reads only its own key. */
    private String window(List<String> own) {
        String key = number(own);
        String order = "order by " + key + direction();
        String partition = chance(3) ? "" : "partition by " + any(own) + any(".s ", ".a ");
        String total =
                any("sum(%s)", "count(%s)", "min(%s)", "max(%s)", "count(*)").formatted(number(own));
        String range = any(
                "1 preceding and 1 following",
                "current row and unbounded following",
                "unbounded preceding and 1 preceding");
        return switch (random.nextInt(5)) {
            case 0 -> any("rank()", "dense_rank()") + " over (" + partition + order + ")";
            case 1 -> total + " over (" + partition + ")";
            case 2 -> total + " over (" + partition + order + ")";
            case 3 -> total + " over (" + partition + order + " range between " + range + ")";
            default -> any("first_value(", "last_value(") + key + ") over (" + partition + order + ")";
        };
    }

    private String value(int depth, List<String> visible) {
        return switch (random.nextInt(12)) {
            case 0 -> number(visible) + any(" + ", " - ") + number(visible);
            case 1 -> "coalesce(" + number(visible) + ", " + random.nextInt(4) + ")";
            case 2 -> "case when " + condition(depth, visible) + " then " + number(visible) + " else 7 end";
            case 3 -> "cast((" + condition(depth, visible) + ") as int)";
            case 4 -> depth > 0 ? scalar(depth, visible) : Integer.toString(random.nextInt(4));
            default -> number(visible);
        };
    }

    private String scalar(int depth, List<String> visible) {
        List<String> own = new ArrayList<>();
        String from = source(depth - 1, own, visible);
        from += chance(4) ? "" : " where " + number(own) + any(" = ", " = ", " > ") + number(visible);
        String column = number(own);
        return chance(4)
                ? "(select " + column + " from " + from + " order by " + column + direction() + " limit 1)"
                : "(select " + any("%s", "%s", "%s + 1", "coalesce(%s, 9)").formatted(aggregate(own)) + " from " + from
                        + ")";
    }

    private String condition(int depth, List<String> visible) {
        String comparison = any(" = ", " <> ", " < ", " >= ");
        return switch (random.nextInt(depth > 0 ? 15 : 9)) {
            case 0 -> "(" + condition(depth, visible) + any(" and ", " or ", " or ") + condition(depth, visible) + ")";
            case 1 -> "not (" + condition(depth, visible) + ")";
            case 2 -> number(visible) + any(" is null", " is not null");
            case 3 -> number(visible) + any(" in (1, 2)", " not in (0, 3)", " in (1, null)", " between 1 and 2");
            case 4 -> any(visible) + ".s" + any(" like 'x%'", " = 'y'", " <> " + any(visible) + ".s");
            case 5, 6 -> number(visible) + comparison + random.nextInt(4);
            case 7, 8 -> number(visible) + comparison + number(visible);
            case 9, 10 -> any("exists (", "not exists (") + query(depth - 1, visible) + ")";
            case 11, 12, 13 ->
                number(visible)
                        + any(" in ", " in ", " not in ", " not in ", comparison + "any ", comparison + "all ")
                        + column(depth, visible);
            default -> number(visible) + comparison + scalar(depth, visible);
        };
    }

    private String column(int depth, List<String> visible) {
        return "(select " + any("a", "b") + " from (" + query(depth - 1, chance(2) ? visible : List.of()) + ") y)";
    }

    private String number(List<String> aliases) {
        return any(aliases) + any(".a", ".b", ".c");
    }

    private String direction() {
        return any("", " desc", " nulls last", " desc nulls first");
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String any(String... choices) {
        return any(List.of(choices));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
