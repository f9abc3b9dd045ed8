package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.Side;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples, plans, routes and joins as a job does, and counts each reducer's rows in and out. */
@Tag("slow")
class BalanceTest {
    private static final int ROWS = 600_000;
    private static final int KEYS = 120_000;
    private static final String UNIFORM = "((" + Oracle.pick(1, 1_000_000_000) + " + 0.5) / 1e9)";
    private static final String SORTED = "((i + 0.5) / " + ROWS + ")";

    /** From a number between 0 and 1, by the inverse of each distribution. Zipf's are the continuous forms. */
    private static final Map<String, String> KEY_OF_SHAPE = Map.of(
            "one key with 80%", "if(@ < 0.8, 1, floor((@ - 0.8) * 5 * " + KEYS + "))",
            "zipf 1.0", "round(0.5 * pow(" + 2 * KEYS + ", @))",
            "zipf 1.5", "round(0.5 / pow(1 - @ * 0.998, 2))",
            "hot on both sides", "if(@ < 0.004, 1, floor(@ * " + KEYS + "))",
            "equal warm keys", "floor(@ * 700)");

    @ParameterizedTest
    @CsvSource({
        "one key with 80%, scattered",
        "zipf 1.0, scattered",
        "zipf 1.5, scattered",
        "hot on both sides, scattered",
        "zipf 1.0, sorted",
        "equal warm keys, sorted"
    })
    void noReducerGetsAFifthMoreThanTheMean(String shape, String layout) throws Exception {
        try (Oracle oracle = new Oracle()) {
            String key = KEY_OF_SHAPE.get(shape).replace("@", layout.equals("sorted") ? SORTED : UNIFORM);
            PlanNode facts = oracle.read(oracle.table("a", key + "::bigint as k", ROWS));
            // Every tenth key is missing, so that keys of one size differ in what they produce.
            String other = shape.startsWith("hot") ? "if(i % 50 = 0, 1, i)" : "if(i % 10 = 2, -i, i)";
            PlanNode dimension = oracle.read(oracle.table("b", other + "::bigint as k", KEYS));

            for (JoinType type : layout.equals("sorted") ? List.of(JoinType.FULL) : List.of(JoinType.values())) {
                for (int reducers : List.of(16, 200)) {
                    boolean swapped = type == JoinType.RIGHT || (type.preserves(Side.LEFT) && reducers == 16);
                    double ratio = MixedAttempts.busiestOverMean(
                            oracle,
                            join(type, swapped ? dimension : facts, swapped ? facts : dimension),
                            JoinStrategy.SKEW,
                            reducers);
                    assertThat(ratio)
                            .as("%s join on %d reducers", type, reducers)
                            .isLessThan(1.2);
                }
            }
        }
    }

    private static PlanNode join(JoinType type, PlanNode left, PlanNode right) {
        return new PlanNode.Join(left, right, type, List.of(0), List.of(0), null, List.of(), Schema.of());
    }
}
