package io.millrace.combiners.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.combiners.fold.ValueFold;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes reducers that are folds or nearly so, and runs each one that is accepted. */
class GeneratedReducersTest {
    private static final int REDUCERS = Integer.getInteger("reducers", 300);

    private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));

    @Test
    void noAcceptedReducerNoticesTheCombiner(@TempDir Path folder) throws Exception {
        List<Sample> samples =
                IntStream.range(0, REDUCERS).mapToObj(this::generate).toList();
        int accepted = 0;
        try (URLClassLoader loader = Sample.compile(samples, Sample.Compiler.JAVAC_17, folder)) {
            for (Sample sample : samples) {
                Optional<ValueFold> fold =
                        ReducerProof.of(loader, sample.name(), Rounding.EXACT).fold();
                if (fold.isPresent()) {
                    accepted++;
                    ReduceSide.assertCombiningChangesNothing(sample, loader, fold.get());
                }
            }
        }
        assertThat(accepted).isBetween(REDUCERS / 6, REDUCERS * 5 / 6);
    }

    private Sample generate(int number) {
        boolean old = random.nextBoolean();
        String values = pick("Int", "Int", "Long", "Short", "VLong", "Byte");
        String type = pick("int", "long", "long", "short");
        boolean inField = random.nextInt(4) == 0;
        String start = pick("0", "1", "-1", "5", "key.getLength()");
        String loop = pick(
                "while (it.hasNext()) { W w = it.next(); STEP }",
                "while (it.hasNext()) { W w = it.next(); STEP }",
                "do { W w = it.next(); STEP } while (it.hasNext());",
                "while (true) { if (!it.hasNext()) break; W w = it.next(); STEP }",
                "a = (T) " + operand().replace("w.get()", "it.next().get()")
                        + "; while (it.hasNext()) { W w = it.next(); STEP }",
                "while (it.hasNext()) { W w = it.next(); if (first) { " + pick("a = (T) w.get();", step(), "")
                        + " } else { STEP } first = false; }");
        if (!inField && type.equals("long") && random.nextInt(3) == 0) {
            loop = "Long box = null; while (it.hasNext()) { W w = it.next(); if (box == null) { "
                    + pick("a = (T) " + operand() + ";", "a = 1; STEP", "a = 2; " + step())
                    + " box = (long) a; } else { a = (T) (long) box; STEP box = (long) a; } } a = (T) (long) box;";
        }
        String step = random.nextInt(4) == 0 ? step() + extra() : step();
        String members = (inField ? "T a; " : "")
                + "static T same(T n) { return n; } REDUCE { Iterator<W> it = values" + (old ? "; " : ".iterator(); ")
                + (inField ? "" : "T ") + "a = (T) " + start + "; long b = 0; boolean first = true; "
                + loop.replace("STEP", step) + pick("", "", " if (a > 3)")
                + (old ? " output.collect" : " context.write")
                + "(key, " + pick("a", "a", "a + \" \" + b", "a * 2 + (first ? 1 : 0)", "b") + "); }";
        return new Sample(
                "Generated" + number,
                old ? "old" : "new",
                values,
                "",
                members.replaceAll("\\bT\\b", type).replaceAll("\\bW\\b", values + "Writable"));
    }

    private String step() {
        String operator = pick("+", "+", "*", "&", "|", "^", "-");
        String comparison = pick("<", "<=", ">", ">=", "!=", "==");
        String own = pick("a", "a", "a", "a", "same(a)", "(int) a", "b");
        return pick(
                "a " + operator + "= " + operand() + ";",
                "a = (T) (" + operand() + " " + operator + " " + own + ");",
                "a = (T) Math." + pick("min", "max") + "(" + own + ", " + operand() + ");",
                "if (" + operand() + " " + comparison + " " + own + ") a = (T) " + operand() + ";",
                "a = (T) (" + own + " " + comparison + " " + operand() + " ? a : " + operand() + ");");
    }

    private String operand() {
        return random.nextInt(4) > 0
                ? "w.get()"
                : pick(
                        "((int) w.get())",
                        "((long) w.get())",
                        "((byte) w.get())",
                        "(w.get() + 1)",
                        "(-w.get())",
                        "same((T) w.get())");
    }

    private String extra() {
        return pick(
                " b++;",
                " b = w.get();",
                " b = 4;",
                " b = a;",
                " b |= w.get();",
                " if (a > 20) break;",
                " if (w.get() == 3) a = 0;",
                " if (w.get() < 0) b = 1;",
                " a++;",
                " b = 1 - b;",
                step());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
