package io.millrace.jobs.lower;

import io.millrace.columnar.type.Schema;
import io.millrace.jobs.plan.Plans;
import io.millrace.skewjoin.JoinType;
import io.millrace.skewjoin.KeyHistogram;
import io.millrace.skewjoin.Side;
import io.millrace.skewjoin.SplitPlanner;
import java.io.IOException;
import java.util.Map;

/** The keys of one input, as the left side of the histogram, and the plan that a join would make for them. */
public record KeyDistribution(int sampledRows, KeyHistogram histogram, SplitPlanner.Result planned) {
    /** The key is all of the flow's columns. Each row costs the same, as it does in a left join with nothing. */
    static KeyDistribution of(KeySampler sampler, Flow flow, Schema keys, int reducers) throws IOException {
        KeyReader reader = sampler.reader(flow, Plans.range(keys.size())).orElseThrow();
        SkewSurvey survey = new SkewSurvey(
                sampler,
                keys.types(),
                Map.of(Side.LEFT, new SampledKeys(sampler, reader)),
                histogram -> new SplitPlanner(histogram, JoinType.LEFT, false));
        SplitPlanner.Result planned = survey.plan(reducers, 1, Side.RIGHT);
        return new KeyDistribution(survey.sample(Side.LEFT).sampledRows(), survey.histogram(), planned);
    }
}
