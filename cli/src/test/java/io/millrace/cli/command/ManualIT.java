package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.command.ManualPage.Block;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Does what the manual says. Each page starts in a folder with only {@code examples/} and Hadoop's examples jar, and an
 * empty history. The rules for blocks are in docs/install.md, under "Examples in the manual".
 */
class ManualIT {
    private static final String PAGES = "io.millrace.cli.command.ManualPage#all";
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String CLASSPATH = System.getProperty("java.class.path");
    private static final String EXAMPLES_JAR = "hadoop-mapreduce-examples";

    /** A prompt and its command, which goes on in indented lines, and then what it prints. */
    private static final Pattern EXCHANGE = Pattern.compile("(?m)^\\$ (.*(?:\n {4}.*)*)\n((?s:.*?))(?=^\\$ |\\z)");

    private static final Pattern OUR_COMMAND =
            Pattern.compile("(?ms)^(?:\\w+=\\S+ )*(?:(?:bin/)?millrace|hadoop jar \\S*millrace\\.jar) (.*?[^\\\\])$");

    @TempDir
    static Path spool;

    @TempDir
    static Path folder;

    private static Process shell;

    private record Outcome(int status, String out, String err) {}

    @BeforeAll
    static void startShell() throws Exception {
        assertThat(process("mkfifo", spool + "/request", spool + "/status")
                        .start()
                        .waitFor())
                .isZero();
        shell = process(
                        JAVA,
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Dhadoop.tmp.dir=" + spool,
                        ManualShell.class.getName(),
                        spool.toString())
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target/manual-shell.log").toFile())
                .start();
    }

    @AfterAll
    static void stopShell() throws InterruptedException {
        shell.destroyForcibly().waitFor();
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void theExamplesWork(ManualPage page) throws Exception {
        assertThat(page.prose())
                .as("code outside a fence that this test knows")
                .doesNotContain("```")
                .doesNotContainPattern("(?m)^ {4,}(\\$ )?((bin/)?millrace|hadoop|mvn) ");
        FileUtil.fullyDeleteContents(folder.toFile());
        succeed("cp -R \"$CHECKOUT/examples\" . && cp \"$EXAMPLES_JAR\" " + EXAMPLES_JAR + ".jar");

        StringBuilder java = new StringBuilder();
        for (Block block : page.blocks()) {
            if (!block.runnable()) {
                parse(block);
                continue;
            }
            switch (block.language()) {
                case "sh" -> succeed(block.code());
                case "console" -> compare(block.code());
                case "yaml" -> saveAndCheck(block.code());
                case "java" -> java.append(block.code());
                default -> assertThat(block.language()).as(block.code()).isIn("text", "sql", "xml");
            }
        }
        if (!java.isEmpty()) {
            ManualJava.compile(java.toString(), folder);
        }
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void theLinksLeadSomewhere(ManualPage page) throws IOException {
        Matcher link =
                Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)").matcher(page.prose());
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(link.group()).contains(link.group(2));
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static void parse(Block block) throws Exception {
        for (MatchResult command : OUR_COMMAND.matcher(block.code()).results().toList()) {
            succeed("ACTION=parse millrace " + command.group(1));
        }
    }

    private static void compare(String session) throws Exception {
        List<MatchResult> exchanges = EXCHANGE.matcher(session).results().toList();
        assertThat(exchanges).as(session).isNotEmpty();
        for (MatchResult exchange : exchanges) {
            String shown = exchange.group(2);
            boolean showsError = shown.matches("(?s)[A-Z_]+: .*");
            Outcome outcome = bash(exchange.group(1));
            assertThat(outcome.status() != 0)
                    .as("%s%n%s", exchange.group(1), outcome.err())
                    .isEqualTo(showsError);
            assertThat(showsError ? outcome.err() : outcome.out())
                    .as(exchange.group(1))
                    .matches(Arrays.stream(shown.split("\\.\\.\\.", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*", "(?s)", "")));
        }
    }

    private static void saveAndCheck(String yaml) throws Exception {
        Matcher comment = Pattern.compile("# (\\S+\\.yaml)\n").matcher(yaml);
        String name = comment.lookingAt() ? comment.group(1) : "unnamed.yaml";
        Files.writeString(folder.resolve(name), yaml);
        succeed(
                yaml.lines().anyMatch(line -> line.startsWith("tables:"))
                        ? "millrace schema examples/orders.parquet --catalog " + name
                        : "millrace profile check " + name);
    }

    private static void succeed(String script) throws Exception {
        Outcome outcome = bash(script);
        assertThat(outcome.status()).as("%s%n%s", script, outcome.err()).isZero();
    }

    private static Outcome bash(String script) throws Exception {
        Path out = spool.resolve("script.out");
        Path err = spool.resolve("script.err");
        Process bash = process("bash", "-euo", "pipefail", "-c", ManualShell.FUNCTIONS + script)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(bash.waitFor(3, TimeUnit.MINUTES))
                    .as("ended: %s", script)
                    .isTrue();
        } finally {
            bash.descendants().forEach(ProcessHandle::destroyForcibly);
            bash.destroyForcibly();
        }
        return new Outcome(bash.exitValue(), Files.readString(out), Files.readString(err));
    }

    private static ProcessBuilder process(String... command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().remove("HADOOP_CONF_DIR");
        builder.environment()
                .putAll(Map.of(
                        "ACTION", "execute",
                        "CHECKOUT", ManualPage.CHECKOUT.toString(),
                        "CLASSPATH", CLASSPATH,
                        "EXAMPLES_JAR", examplesJar(),
                        "HOME", folder.toString(),
                        "JAVA", JAVA,
                        "LC_ALL", "C.UTF-8",
                        "MILLRACE_HOME", folder.resolve(".millrace").toString(),
                        "SPOOL", spool.toString()));
        return builder;
    }

    private static String examplesJar() {
        return Arrays.stream(CLASSPATH.split(File.pathSeparator, -1))
                .filter(entry -> entry.contains(EXAMPLES_JAR))
                .findFirst()
                .orElseThrow();
    }
}
