package io.millrace.benchmarks.unchanged;

import io.millrace.benchmarks.data.GeneratedTable;
import io.millrace.benchmarks.data.JobTexts;
import io.millrace.benchmarks.data.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The programs that {@code millrace run} is timed on. Each has a reducer for every slot, if it can use several.
 *
 * @param stockSettings Hadoop settings for the stock side alone
 */
record UnchangedJobs(Size size, Map<String, String> stockSettings) {
    private static final String EXAMPLES = "examples";
    private static final long TERA_ROWS = 10_000_000;
    private static final String REDUCERS = Integer.toString(StockHadoop.SLOTS);
    private static final String REDUCERS_OPTION = "-D" + MRJobConfig.NUM_REDUCES + "=" + REDUCERS;
    private static final List<String> TEXT_PAIRS = List.of(
            "-r", REDUCERS,
            "-inFormat", "org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat",
            "-outFormat", "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat",
            "-outKey", "org.apache.hadoop.io.Text");

    /** The jobs' names, and one that stands for all the small examples. */
    static List<String> names() {
        return Stream.concat(new UnchangedJobs(Size.TINY, Map.of()).all().map(UnchangedJob::name), Stream.of(EXAMPLES))
                .toList();
    }

    /** An unchanged job with next to no work. */
    static List<String> smallRun(Path scratchFolder) throws IOException {
        String examples = JobJar.EXAMPLES.locate(scratchFolder).toString();
        return List.of(
                "run",
                examples,
                "teragen",
                "1",
                scratchFolder.resolve("warm-up").toString());
    }

    List<UnchangedJob> named(List<String> names) {
        Set<String> wanted = new HashSet<>(names);
        if (wanted.contains(EXAMPLES)) {
            smallExamples().forEach(job -> wanted.add(job.name()));
        }
        return all().filter(job -> wanted.contains(job.name())).toList();
    }

    private Stream<UnchangedJob> all() {
        return Stream.concat(
                Stream.of(
                        example("wordcount", List.of(REDUCERS_OPTION), lines(JobTexts.prose(size))),
                        example("terasort", List.of(REDUCERS_OPTION), new JobInput.TeraRows(size.of(TERA_ROWS))),
                        withoutCombiner("wordcount-no-combiner", JobTexts.prose(size)),
                        withoutCombiner("unique-keys", JobTexts.uniqueWords(size))),
                smallExamples());
    }

    private Stream<UnchangedJob> smallExamples() {
        JobInput prose = lines(JobTexts.proseSample(size));
        return Stream.of(
                example(
                        "grep",
                        List.of(REDUCERS_OPTION),
                        new JobInput.Lines(List.of(JobTexts.proseSample(size)), JobInput.Ties.OPEN),
                        "[a-z]*son[a-z]*"),
                example(
                        "sort",
                        joined(TEXT_PAIRS, "-outValue", "org.apache.hadoop.io.Text"),
                        lines(JobTexts.keyedLines(size))),
                example("secondarysort", List.of(REDUCERS_OPTION), lines(JobTexts.numberPairs(size))),
                example("join", TEXT_PAIRS, lines(JobTexts.joinSide(0, size), JobTexts.joinSide(1, size))),
                example("aggregatewordcount", List.of(), prose, REDUCERS, "textinputformat"),
                example("wordmean", List.of(), prose));
    }

    private UnchangedJob example(String program, List<String> options, JobInput input, String... trailing) {
        List<String> leading =
                Stream.concat(Stream.of(program), options.stream()).toList();
        return new UnchangedJob(program, JobJar.EXAMPLES, leading, input, List.of(trailing), stockSettings);
    }

    private UnchangedJob withoutCombiner(String name, GeneratedTable text) {
        return new UnchangedJob(
                name,
                JobJar.WORD_COUNT_WITHOUT_COMBINER,
                List.of(REDUCERS_OPTION),
                lines(text),
                List.of(),
                stockSettings);
    }

    private static JobInput lines(GeneratedTable... tables) {
        return new JobInput.Lines(List.of(tables), JobInput.Ties.FIXED);
    }

    private static List<String> joined(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }
}
