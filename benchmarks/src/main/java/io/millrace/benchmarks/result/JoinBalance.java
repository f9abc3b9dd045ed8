package io.millrace.benchmarks.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Millrace's run record says about a join.
 *
 * @param reducerLoads rows in plus rows out of each reducer of the busiest stage; empty for a broadcast join
 */
public record JoinBalance(String strategy, int splitKeys, LongSummaryStatistics reducerLoads) {
    private static final Pattern LEADING_COUNT = Pattern.compile("^\\d+");

    public static JoinBalance read(Path report) throws IOException {
        JsonNode run = new ObjectMapper().readTree(report.toFile());
        Matcher hotKeys = LEADING_COUNT.matcher(decision(run, "join.hot-keys"));
        LongSummaryStatistics loads = run.path("stages")
                .valueStream()
                .map(stage -> stage.path("tasks")
                        .valueStream()
                        .filter(task -> task.path("type").asText().equals("reduce"))
                        .mapToLong(task -> task.path("rows_in").asLong()
                                + task.path("rows_out").asLong())
                        .summaryStatistics())
                .max(Comparator.comparingLong(LongSummaryStatistics::getSum))
                .orElseGet(LongSummaryStatistics::new);
        return new JoinBalance(
                decision(run, "join.strategy"), hotKeys.find() ? Integer.parseInt(hotKeys.group()) : 0, loads);
    }

    private static String decision(JsonNode run, String setting) {
        return run.path("decisions")
                .valueStream()
                .filter(decision -> decision.path("setting").asText().equals(setting))
                .map(decision -> decision.path("value").asText())
                .findFirst()
                .orElse("");
    }

    /** NaN without reducers. */
    public double maxOverMean() {
        return reducerLoads.getCount() == 0 ? Double.NaN : reducerLoads.getMax() / reducerLoads.getAverage();
    }
}
