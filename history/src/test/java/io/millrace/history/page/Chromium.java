package io.millrace.history.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What headless Chromium made of a page. No host name resolves for it.
 *
 * @param console its errors: those of scripts, of markup, and each load or script that the page's policy refused
 */
record Chromium(String dom, List<String> console) {
    /** Leaves a screenshot beside the page. The test is skipped without Chromium, except in CI. */
    static Chromium open(Path page, Path scratch) throws IOException, InterruptedException {
        boolean installed = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "chromium")));
        assumeTrue(installed || System.getenv("CI") != null, "chromium is not installed");
        Path dom = scratch.resolve("dom");
        Path log = scratch.resolve("log");
        ProcessBuilder command = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        // Its sandbox refuses to start as root, which containers are.
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + scratch.resolve("profile"),
                        "--enable-logging=stderr",
                        "--hide-scrollbars",
                        "--window-size=1200,1400",
                        "--screenshot=" + page.toAbsolutePath() + ".png",
                        "--dump-dom",
                        page.toUri().toString())
                .redirectOutput(dom.toFile())
                .redirectError(log.toFile());
        command.environment().put("HOME", scratch.toString());
        Process process = command.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroy();
        }
        assertThat(process.exitValue()).as(Files.readString(log)).isZero();
        return new Chromium(
                Files.readString(dom),
                Files.readAllLines(log).stream()
                        .filter(line -> line.contains(":CONSOLE"))
                        .toList());
    }
}
