package io.millrace.jobs.lower;

import io.millrace.columnar.batch.Values;
import io.millrace.core.Decision;
import io.millrace.core.PlanFacts;
import io.millrace.skewjoin.JoinSpec;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlanner;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says which keys a join splits, and why. */
public final class HotKeys {
    private static final String SETTING = "join.hot-keys";
    private static final int KEYS_SHOWN = 3;
    private static final int KEYS_RECORDED = 20;
    private static final int CHARACTERS_SHOWN = 40;

    private HotKeys() {}

    static Decision describe(SplitPlanner.Result planned, JoinSpec spec, SkewSurvey survey) throws IOException {
        String sampled = String.format(
                Locale.ROOT,
                "in samples of %,d left and %,d right rows",
                survey.sample(Side.LEFT).sampledRows(),
                survey.sample(Side.RIGHT).sampledRows());
        if (planned.hotKeys().isEmpty()) {
            return new Decision(
                    SETTING,
                    "0",
                    String.format(
                            Locale.ROOT,
                            "no key is split; the busiest reducer should carry %.2fx the mean, %s",
                            planned.loads().busiestOverMean(),
                            sampled));
        }

        String hottest = planned.hotKeys().stream()
                .limit(KEYS_SHOWN)
                .map(key -> String.format(
                        Locale.ROOT,
                        "key (%s) has about %,.0f left and %,.0f right rows, split %d x %d",
                        text(key.key(), spec, survey),
                        key.leftRows(),
                        key.rightRows(),
                        key.grid().leftParts(),
                        key.grid().rightParts()))
                .collect(Collectors.joining("; "));
        return new Decision(
                SETTING,
                planned.hotKeys().size() + " split",
                String.format(
                        Locale.ROOT,
                        "%s, %s; the busiest reducer should carry %.2fx the mean, against %.2fx unsplit",
                        sampled,
                        hottest,
                        planned.loads().busiestOverMean(),
                        planned.unsplitLoads().busiestOverMean()));
    }

    /** Its stage is not known yet. */
    static PlanFacts.KeyHistogram histogram(SplitPlanner.Result planned, JoinSpec spec, SkewSurvey survey)
            throws IOException {
        List<PlanFacts.HotKey> keys = planned.hotKeys().stream()
                .limit(KEYS_RECORDED)
                .map(key -> new PlanFacts.HotKey(
                        text(key.key(), spec, survey),
                        Math.round(key.leftRows()),
                        Math.round(key.rightRows()),
                        key.grid().cells()))
                .toList();
        double rows = survey.sample(Side.LEFT).estimatedRows()
                + survey.sample(Side.RIGHT).estimatedRows();
        return new PlanFacts.KeyHistogram(0, Math.round(rows), keys);
    }

    private static String text(int key, JoinSpec spec, SkewSurvey survey) {
        return text(Values.rows(spec.left().keyTypes(), survey.histogram().keys(new int[] {key}))
                .get(0));
    }

    /** A key's values on one short line. */
    public static String text(List<? extends @Nullable Object> key) {
        String text = key.stream()
                .map(value -> value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value))
                .collect(Collectors.joining(", "));
        String shown = text.codePointCount(0, text.length()) > CHARACTERS_SHOWN
                ? text.substring(0, text.offsetByCodePoints(0, CHARACTERS_SHOWN)) + "..."
                : text;
        return shown.replaceAll("\\p{Cc}", "?");
    }
}
