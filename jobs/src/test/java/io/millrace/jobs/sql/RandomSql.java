package io.millrace.jobs.sql;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates expressions that mean the same to Spark and DuckDB. {@code {a|b}} is Spark's text, then DuckDB's. */
final class RandomSql {
    static final String COLUMNS =
            "i int, j int, b bigint, d decimal(9,2), w decimal(24,4), x double, s string, t string, day date, p boolean";

    /** For each type, its leaves and then its compound forms, in which {@code #T} is an operand of type T. */
    private static final Map<Character, String> FORMS = Map.of(
            'I',
                    "i;j;b;0;1;(-3);7;5000000000"
                            + "@#I + #I;#I - #I;#I * #I;- #I;abs(#I);#I % nullif(#I, 0);cast(length(#S) as int)"
                            + ";{#I div|cast(#I as bigint) //} nullif(#I, 0);cast(year(#T) as int);cast(extract(month from #T) as int)"
                            + ";cast(position(#S in #S) as int);try_cast(#I as smallint);cast(#P as int)",
            'D',
                    "d;w;1.5;0.05;(-2.25)@#D + #D;#D - i;d * d;d * 1.5;- #D;abs(#D);round(#D, 1);floor(#D)"
                            + ";cast(#I as decimal(22,2));try_cast(#D as decimal(5,1))",
            'F',
                    "x;1e0;(-25e-1)@#F + #F;#F - #F;#F * #F;#F / nullif(#F, 0);#I / nullif(#I, 0);- #F;abs(#F)"
                            + ";cast(#I as double);sqrt(abs(#F))",
            'S',
                    "s;t;'a';'';'é';'A '@#S || #S;lower(#S);trim(#S);trim(leading 'a' from #S);substring(#S from 2 for 2)"
                            + ";replace(#S, 'a', #S);cast(#I as string);cast(#T as string);cast(d as string);left(#S, 1)",
            'T',
                    "day;date '2024-01-31'@cast(#T + interval 1 month as date);cast(#T - interval '40' day as date)"
                            + ";last_day(#T)",
            'P',
                    "p;true;false@#P and #P;#P or #P;not #P;#P is not true;#S like '%a_';#S not like 'a%';#S ilike 'A%'"
                            + ";#I < #D;#I >= #F;#I in (1, 2, 7);#S not in ('a', null)");

    private static final List<String> ANY_TYPE = List.of(
            "case when #P then #_ else #_ end",
            "case #I when 1 then #_ when 2 then #_ end",
            "coalesce(#_, #_)",
            "nullif(#_, #_)",
            "greatest(#_, #_)");
    private static final List<String> COMPARISONS = List.of(
            "#_ = #_",
            "#_ != #_",
            "#_ < #_",
            "#_ >= #_",
            "#_ {<=>|is not distinct from} #_",
            "#_ is null",
            "#_ between #_ and #_",
            "#_ in (#_, #_)");
    private static final String TYPES = "IDFSTP";
    private static final Pattern OPERAND = Pattern.compile("#(.)");
    private static final Pattern CHOICE = Pattern.compile("\\{([^{}|]*)\\|([^{}]*)}");

    /** One expression in both dialects. */
    record Sql(String spark, String duck) {}

    private final Random random;

    RandomSql(Random random) {
        this.random = random;
    }

    Sql any(int depth) {
        return of(TYPES.charAt(random.nextInt(TYPES.length())), depth);
    }

    private Sql of(char type, int depth) {
        String[] forms = FORMS.get(type).split("@", -1);
        if (depth == 0 || random.nextInt(8) == 0) {
            String leaf = pick(List.of(forms[0].split(";", -1)));
            // DuckDB would give an integer literal the type of its neighbour.
            return new Sql(
                    leaf,
                    leaf.matches("\\(?-?\\d{1,9}\\)?")
                            ? leaf + "::int"
                            : leaf.startsWith("'") ? leaf + "::string" : leaf);
        }
        String form = pick(List.of(forms[1].split(";", -1)));
        if (random.nextInt(5) == 0) {
            form = pick(ANY_TYPE).replace('_', type);
        } else if (type == 'P' && random.nextBoolean()) {
            form = pick(COMPARISONS).replace('_', TYPES.charAt(random.nextInt(TYPES.length())));
        }
        String spark = CHOICE.matcher(form).replaceAll("$1");
        List<Sql> operands = OPERAND.matcher(spark)
                .results()
                .map(operand -> of(operand.group(1).charAt(0), depth - 1))
                .toList();
        return new Sql(
                fill(spark, operands, Sql::spark), fill(CHOICE.matcher(form).replaceAll("$2"), operands, Sql::duck));
    }

    private static String fill(String form, List<Sql> operands, Function<Sql, String> dialect) {
        Iterator<Sql> next = operands.iterator();
        return "(" + OPERAND.matcher(form).replaceAll(unused -> Matcher.quoteReplacement(dialect.apply(next.next())))
                + ")";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
