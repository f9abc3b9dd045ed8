package io.millrace.history.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.Attempt;
import io.millrace.core.JobSetup;
import io.millrace.core.RunRecord;
import io.millrace.core.RunRecord.Phase;
import io.millrace.core.RunRecord.Status;
import io.millrace.history.Finding;
import io.millrace.history.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunPageTest {
    private static final String MARKUP = "</title></pre>\"><img src=missing.png><script>alert(1)</script>&amp;";

    @TempDir
    Path scratch;

    @Test
    void tenThousandTasksAndNamesThatLookLikeMarkupOpenWithoutAnErrorOrARequest() throws Exception {
        RunRecord named = Runs.full(MARKUP, MARKUP);
        RunRecord run = named.withStages(List.of(largeStage(), named.stages().get(0)));
        String html = RunPage.html(run, List.of(new Finding(MARKUP, 1, 90_000, MARKUP, MARKUP)));

        Chromium browser = Chromium.open(Files.writeString(Path.of("target/large-run.html"), html), scratch);

        assertThat(browser.console()).isEmpty();
        assertThat(browser.dom())
                .contains(
                        "Advice",
                        "Plan",
                        "Hot keys",
                        "Timeline",
                        "Reducer loads",
                        "Spills",
                        "Decisions",
                        "&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;");
        // A browser may print an attribute's value with its angle brackets as they are.
        assertThat(browser.dom().replaceAll("=\"[^\"]*\"", "")).doesNotContain("<img", "<script");
        assertThat(Pattern.compile("<rect class=\"(map|reduce|failed|copy|killed)\"[^>]*><title>[^<]* after ")
                        .matcher(browser.dom())
                        .results())
                .hasSize(run.stages().stream()
                        .mapToInt(stage -> stage.attempts().size())
                        .sum());
    }

    /** Shows that the test above would hear of a request or a script. */
    @Test
    void thePagesPolicyRefusesWhatIsAddedToIt() throws Exception {
        String html = RunPage.html(Runs.plain("a", Runs.START), List.of())
                .replace("</body>", "<img src=missing.png><script>1</script></body>");

        Chromium browser = Chromium.open(Files.writeString(scratch.resolve("page.html"), html), scratch);

        assertThat(browser.console())
                .anyMatch(line -> line.contains("missing.png"))
                .anyMatch(line -> line.contains("inline script"));
    }

    @Test
    void chartsStaySmallAndMishapsVisibleHoweverManyTasksThereAre() throws IOException {
        String html = RunPage.html(Runs.plain("a", Runs.START).withStages(List.of(largeStage())), List.of());

        assertThat(figures("viewBox=\"0 0 \\S+ ([\\d.]+)\"", html)).hasSize(3).allMatch(height -> height < 350);
        assertThat(figures("<rect class=\"(?:failed|copy)\"[^>]* height=\"([\\d.]+)\"", html))
                .isNotEmpty()
                .allMatch(height -> height >= 3);
        assertThat(html.split("<tr>", -1)).hasSizeLessThan(100);
    }

    private static List<Double> figures(String pattern, String html) {
        return Pattern.compile(pattern)
                .matcher(html)
                .results()
                .map(match -> Double.valueOf(match.group(1)))
                .toList();
    }

    /** 9,600 maps in 400 containers, some failed or copied, and then 400 reducers, one of them heavy. */
    private static RunRecord.Stage largeStage() {
        SplittableRandom random = new SplittableRandom(1);
        long submitted = Runs.START.toEpochMilli();
        long[] freeAt =
                random.longs(400, submitted + 45_000, submitted + 60_000).toArray();
        List<Attempt> attempts = new ArrayList<>();
        for (int task = 0; task < 9600; task++) {
            long start = freeAt[task % 400];
            long end = start + random.nextLong(15_000, 30_000);
            Map<String, Long> counters =
                    Map.of("MAP_OUTPUT_RECORDS", 1000L, "SPILLED_RECORDS", random.nextLong(500, 2000));
            Status status = task % 499 == 7 ? Status.FAILED : task % 701 == 9 ? Status.KILLED : Status.SUCCEEDED;
            attempts.add(new Attempt(
                    Phase.MAP, task, 0, status, false, "node-" + task % 50, start, 0, 0, end, counters, null));
            if (status != Status.SUCCEEDED) {
                boolean copy = status == Status.KILLED;
                long again = copy ? end - 9000 : end;
                attempts.add(new Attempt(
                        Phase.MAP,
                        task,
                        1,
                        Status.SUCCEEDED,
                        copy,
                        "node-0",
                        again,
                        0,
                        0,
                        again + 9000,
                        counters,
                        null));
            }
            freeAt[task % 400] = end + 1500;
        }
        long mapsEnd = Arrays.stream(freeAt).max().orElseThrow();
        for (int task = 0; task < 400; task++) {
            long rows = task == 17 ? 400_000 : random.nextLong(50_000, 90_000);
            attempts.add(new Attempt(
                    Phase.REDUCE,
                    task,
                    0,
                    Status.SUCCEEDED,
                    false,
                    "node-" + task % 50,
                    freeAt[task],
                    mapsEnd + 9000,
                    mapsEnd + 9500,
                    mapsEnd + rows,
                    Map.of("REDUCE_INPUT_RECORDS", rows),
                    null));
        }
        List<RunRecord.Task> tasks = attempts.stream()
                .filter(attempt -> attempt.status() == Status.SUCCEEDED)
                .map(Attempt::asTask)
                .toList();
        return new RunRecord.Stage(
                "sessions",
                "job_1_0002",
                mapsEnd + 400_000 - submitted,
                Map.of(),
                tasks,
                attempts,
                new JobSetup(submitted, submitted + 40_000, Map.of(), null));
    }
}
