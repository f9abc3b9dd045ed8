package io.millrace.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
    @TempDir
    Path folder;

    @Test
    void readsEverySectionAndInheritsTheRest() throws IOException {
        write("base.yaml", "extends: shuffle-heavy\nspill: { buffer: 64m }\nhadoop: { a.b: 1, c.d: 2 }\n");
        Profile profile = load("""
                extends: base.yaml
                spill:        { threshold: 90%, merge-factor: auto, sorter: stock }
                tasks:        { split-size: 0.5g, reducers: auto }
                combiner:     off
                java-home:    /opt/jdk-17
                hadoop:       { a.b: 010 }
                """);

        assertThat(profile.value(ProfileKey.SPILL_BUFFER)).contains("64m");
        assertThat(profile.place(ProfileKey.SPILL_BUFFER)).endsWith("base.yaml, line 2");
        assertThat(profile.value(ProfileKey.SPILL_THRESHOLD)).contains("0.9");
        assertThat(profile.number(ProfileKey.SPLIT_SIZE)).hasValue(512L << 20);
        assertThat(profile.value(ProfileKey.REDUCE_MEMORY)).contains("4g");
        assertThat(profile.value(ProfileKey.COMBINER)).contains("off");
        assertThat(profile.isAuto(ProfileKey.MERGE_FACTOR)).isTrue();
        assertThat(profile.isAuto(ProfileKey.SORTER)).isFalse();
        assertThat(profile.hadoopKeys().get("a.b").text()).isEqualTo("010");
        assertThat(profile.hadoopKeys().get("c.d").text()).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF---\r\n# Nightly\r\n\r\nspill:\r\n  buffer: 256m\r\ncombiner: off\r\nmemory:\r\n",
                "Spill: { Buffer: 256 MB }\nCOMBINER: Off",
                "spill.buffer: '256MiB'\ncombiner: false",
                "{\"spill\": {\"buffer\": \"0.25g\"}, \"combiner\": \"no\"}"
            })
    void readsAFileAsPeopleSaveIt(String text) throws IOException {
        Profile profile = load(text);
        assertThat(profile.value(ProfileKey.SPILL_BUFFER)).contains("256m");
        assertThat(profile.value(ProfileKey.COMBINER)).contains("off");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spill: { bufer: 64m }                  | Did you mean "spill.buffer"?
            spil: { buffer: 64m }                  | Did you mean "spill"?
            buffer: 64m                            | Did you mean "spill.buffer"?
            spill: { buffer: 256 }                 | Give a size from 1m to 2047m
            spill: { buffer: 2048m }               | "2048m". Give a size from 1m to 2047m
            spill: { threshold: 90 }               | Give a share from 0.01 to 1.0
            spill: 64m                             | names with values are expected
            compression: { shuffle: lzo }          | none, lz4, snappy, deflate
            java-home: /opt/$(date)                | Give a folder
            mapreduce.job.queuename: etl           | go under "hadoop:"
            extends: shufle-heavy                  | neither a readable file
            extends: p.yaml                        | in a circle
            spill: { buffer: [                     | Correct the YAML
            hadoop: { mapreduce.map.tasks.speculative.execution: false } | reads is mapreduce.map.speculative.
            hadoop: { mapreduce.job.queue.name: etl }                    | Did you mean mapreduce.job.queuename?
            """)
    void namesTheFileAndLineOfAMistake(String line, String message) {
        assertThatThrownBy(() -> load("# Nightly\n" + line))
                .hasMessageStartingWith("INVALID_PROFILE")
                .hasMessageContaining("p.yaml, line 2")
                .hasMessageContaining(message);
    }

    @Test
    void reportsAllMistakesAtOnce() {
        assertThatThrownBy(() -> load("tasks:\n  reducers: many\n  splitsize: 1g\n"))
                .hasMessageContainingAll("line 2: tasks.reducers", "line 3: there is no setting");
    }

    @Test
    void refusesWhatDoesNotFitWithBothNumbers() {
        assertThatThrownBy(() -> load("spill: { buffer: 512m }\nmemory: { map-heap: 256m }"))
                .hasMessageContainingAll("512 MB", "line 1", "256 MB", "line 2");
        assertThatThrownBy(() -> load("memory:\n  reduce: 1g\n  reduce-heap: 2g"))
                .hasMessageContainingAll("2048 MB", "line 3", "1024 MB", "line 2");
    }

    @Test
    void takesNoKeyOfHadoopsDefaultsForAMisspelling() {
        JobConf defaults = new JobConf(false);
        defaults.addResource("mapred-default.xml");
        assertThat(defaults)
                .hasSizeGreaterThan(100)
                .allSatisfy(entry -> assertThat(
                                HadoopKeys.whyUseless(entry.getKey()).orElse(""))
                        .doesNotContain("has no key"));
        assertThat(HadoopKeys.whyUseless("mapreduce.map.env.A")).isEmpty();
    }

    @Test
    void showsEveryShippedProfileAsYamlThatMeansTheSame() throws IOException {
        for (String name : Profile.shipped()) {
            Profile shipped = Profile.of(name, new Configuration(false));
            Profile again = load(ProfileText.yaml(shipped));
            assertThat(shipped.description()).isNotEmpty().isEqualTo(again.description());
            assertThat(Tuner.tune(again, new JobConf()).settings())
                    .isEqualTo(Tuner.tune(shipped, new JobConf()).settings());
        }
    }

    @Test
    void printsKeysThatHadoopAndAShellReadBack() throws Exception {
        String value = "it's <a> & $HOME `b`";
        ProfileText text = new ProfileText(load("memory: { map: 2g }\nhadoop:\n  x.y: " + value), new JobConf());

        Configuration read = new Configuration(false);
        read.addResource(new ByteArrayInputStream(text.xml().getBytes(UTF_8)));
        assertThat(read.get("x.y")).isEqualTo(value);
        assertThat(read.get(MRJobConfig.MAP_MEMORY_MB)).isEqualTo("2048");
        Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + text.flags()).start();
        assertThat(shell.inputReader(UTF_8).lines()).contains("x.y=" + value, "mapreduce.map.memory.mb=2048");
        assertThat(text.flags()).doesNotContain("millrace");
        assertThat(text.notCarried()).anyMatch(part -> part.contains(SortBuffer.class.getName()));
    }

    private Profile load(String text) throws IOException {
        return Profile.load(write("p.yaml", text));
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
