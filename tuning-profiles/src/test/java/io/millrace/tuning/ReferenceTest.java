package io.millrace.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** Makes the reference page and the JSON Schema from {@link ProfileKey}. {@code -Dregenerate} writes them anew. */
class ReferenceTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void theReferencePageIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Profile settings

                Every setting of a [profile](profiles.md) also takes `auto`, to have Millrace choose, and `stock`, to leave it to
                Hadoop and the site. This page and the [JSON Schema](profile.schema.json) are generated from `ProfileKey`, by
                `mvn test -pl tuning-profiles -am -Dtest=ReferenceTest -Dregenerate`.

                | Setting | Values | Meaning |
                |---|---|---|
                """);
        for (ProfileKey key : ProfileKey.values()) {
            page.append("| `%s` | %s | %s |\n".formatted(key.path(), key.type().expected(), key.description()));
        }
        assertIsCurrent("profile-settings.md", page.toString());
    }

    @Test
    void theSchemaIsCurrent() throws IOException {
        assertIsCurrent("profile.schema.json", schema().toPrettyString() + "\n");
    }

    @Test
    void theSchemaAcceptsTheShippedProfilesAndNoMistake() throws IOException {
        JsonSchema schema =
                JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(schema());
        for (String name : Profile.shipped()) {
            String yaml = ProfileText.yaml(Profile.of(name, new Configuration(false)));
            assertThat(schema.validate(yaml, InputFormat.YAML)).as(name).isEmpty();
        }
        for (String mistake :
                List.of("spill: {bufer: 1m}", "spill: {buffer: 256}", "tasks: {reducers: 0}", "combiner: x")) {
            assertThat(schema.validate(mistake, InputFormat.YAML)).as(mistake).isNotEmpty();
        }
    }

    private static JsonNode schema() {
        ObjectNode root = closed(JSON.createObjectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Millrace tuning profile"));
        ObjectNode top = root.withObjectProperty("properties");
        top.putObject(ProfileReader.DESCRIPTION).put("type", "string");
        ArrayNode examples = top.putObject(ProfileReader.EXTENDS)
                .put("type", "string")
                .put("description", "A shipped profile, or a file relative to this one.")
                .putArray("examples");
        Profile.shipped().forEach(examples::add);
        for (ProfileKey key : ProfileKey.values()) {
            ObjectNode section = key.section().isEmpty()
                    ? top
                    : closed(top.withObjectProperty(key.section())).withObjectProperty("properties");
            describe(key.type(), section.putObject(key.nameInSection()).put("description", key.description()));
        }
        top.putObject(ProfileReader.HADOOP)
                .put("type", "object")
                .put("description", "Hadoop's own keys.")
                .putObject("additionalProperties")
                .putArray("type")
                .add("string")
                .add("number")
                .add("boolean");
        return root;
    }

    private static void describe(ValueType type, ObjectNode setting) {
        ArrayNode choices = setting.putArray("anyOf");
        ArrayNode words = choices.addObject().putArray("enum").add("auto").add("stock");
        if (type instanceof ValueType.Word word) {
            word.words().forEach(words::add);
            // YAML 1.1 editors read these two words as booleans.
            if (word.words().contains("on")) {
                words.add(true);
            }
            if (word.words().contains("off")) {
                words.add(false);
            }
        } else if (type instanceof ValueType.Count count) {
            choices.addObject()
                    .put("type", "integer")
                    .put("minimum", count.min())
                    .put("maximum", count.max());
        } else if (type instanceof ValueType.Share share) {
            choices.addObject()
                    .put("type", "number")
                    .put("minimum", share.min())
                    .put("maximum", share.max());
            choices.addObject().put("type", "string").put("pattern", "^[0-9.]+ ?%$");
        } else {
            String pattern = type instanceof ValueType.Size ? "^[0-9.]+ ?[kmgtKMGT]i?[bB]?$" : "/";
            choices.addObject().put("type", "string").put("pattern", pattern);
        }
    }

    private static ObjectNode closed(ObjectNode node) {
        return node.put("type", "object").put("additionalProperties", false);
    }

    private static void assertIsCurrent(String name, String content) throws IOException {
        Path file = Path.of("..", "docs", name);
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(file, content);
        }
        assertThat(file).as("run this test with -Dregenerate").content(UTF_8).isEqualTo(content);
    }
}
