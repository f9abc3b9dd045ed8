package io.millrace.tuning;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** A profile as text: its own settings, or the Hadoop keys that carry as much of it as keys can. */
public final class ProfileText {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.,:/=+@%-]+");

    private final Profile profile;
    private final Map<String, String> keys;

    /** Sizes follow the containers that {@code site} configures. A profile that does not fit them is refused. */
    public ProfileText(Profile profile, Configuration site) {
        this.profile = profile;
        JobConf onYarn = new JobConf(site);
        onYarn.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        Choices choices = new Choices(onYarn);
        ExplicitValues.give(profile, choices);
        new AutoSizing(profile, choices, JobFacts.of(choices.conf())).choose();
        if (profile.isAuto(ProfileKey.SHUFFLE_CODEC) && !onYarn.getCompressMapOutput()) {
            // Without a jar of ours, only Snappy is sure to be in the containers.
            choices.choose(MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, ExplicitValues.codecClass("snappy"), "");
        }
        MemoryChecks.check(choices, true);
        this.keys = new TreeMap<>(choices.finish().settings());
        keys.keySet().removeIf(key -> key.startsWith("millrace."));
    }

    /** Every setting, inherited ones too, as a profile that loads. */
    public static String yaml(Profile profile) {
        StringBuilder text = new StringBuilder();
        text.append("description: " + quoted(profile.description()) + "\n");
        String base = profile.extendsAuto() ? Profile.AUTO_WORD : Profile.STOCK_WORD;
        text.append("extends: " + base + "\n");
        String section = "";
        for (ProfileKey key : ProfileKey.values()) {
            section = appendName(text, section, key);
            Profile.Entry entry = profile.entries().get(key);
            text.append(entry == null ? base : entry.text() + comment(entry)).append('\n');
        }
        text.append(profile.hadoopKeys().isEmpty() ? "" : "hadoop:\n");
        profile.hadoopKeys()
                .forEach((key, entry) ->
                        text.append("  " + quoted(key) + ": " + quoted(entry.text()) + comment(entry) + "\n"));
        return text.toString();
    }

    /** A profile that extends {@code auto} with these values, each with a comment of one line. */
    public static String overAuto(
            String description, Map<ProfileKey, String> values, Map<ProfileKey, String> comments) {
        StringBuilder text = new StringBuilder("description: " + quoted(description) + "\nextends: auto\n");
        String section = "";
        for (ProfileKey key : new TreeSet<>(values.keySet())) {
            section = appendName(text, section, key);
            text.append(values.get(key) + "  # " + comments.get(key) + "\n");
        }
        return text.toString();
    }

    /** Opens the key's section unless that is the {@code open} one, and returns it. */
    private static String appendName(StringBuilder text, String open, ProfileKey key) {
        String section = key.section();
        if (!section.equals(open) && !section.isEmpty()) {
            text.append(section).append(":\n");
        }
        text.append(section.isEmpty() ? "" : "  ").append(key.nameInSection()).append(": ");
        return section;
    }

    /** Generic options for {@code hadoop jar}, quoted for a POSIX shell. */
    public String flags() {
        return keys.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .map(pair -> PLAIN_WORD.matcher(pair).matches() ? pair : "'" + pair.replace("'", "'\\''") + "'")
                .map(pair -> "-D " + pair)
                .collect(Collectors.joining(" "));
    }

    /** A {@code configuration} element, for {@code -conf} or an Oozie action. */
    public String xml() {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartElement("configuration");
            for (Map.Entry<String, String> entry : keys.entrySet()) {
                xml.writeCharacters("\n  ");
                xml.writeStartElement("property");
                writeElement(xml, "name", entry.getKey());
                writeElement(xml, "value", entry.getValue());
                xml.writeEndElement();
            }
            xml.writeCharacters("\n");
            xml.writeEndElement();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    /** What this profile does that keys alone cannot. */
    public List<String> notCarried() {
        List<String> lost = new ArrayList<>();
        if (profile.isAuto(ProfileKey.SPILL_BUFFER) || profile.isAuto(ProfileKey.SHUFFLE_CODEC)) {
            lost.add("sizing from each job's input: these values fit this site's default containers");
        }
        if (isOn(ProfileKey.SORTER)) {
            lost.add("the sort buffer: add the plug-in jar with -libjars, and -D "
                    + MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR + "=" + SortBuffer.class.getName());
        }
        if (isOn(ProfileKey.COMBINER)) {
            lost.add("a combiner, which is derived from each job's reducer");
        }
        if (isOn(ProfileKey.COMBINE_FILES) && !profile.isAuto(ProfileKey.COMBINE_FILES)) {
            lost.add("combining small files, which depends on the job's input format");
        }
        if (profile.value(ProfileKey.SHUFFLE_CODEC).filter("lz4"::equals).isPresent()) {
            lost.add("lz4-java, which Hadoop may lack: add it with -libjars");
        }
        if (profile.value(ProfileKey.SAMPLE_ROWS).isPresent()
                || profile.value(ProfileKey.INTERMEDIATE_REPLICATION).isPresent()) {
            lost.add("the settings that only templates have");
        }
        return lost;
    }

    private boolean isOn(ProfileKey key) {
        return profile.isAuto(key)
                || profile.value(key).filter(word -> !word.equals("off")).isPresent();
    }

    private static void writeElement(XMLStreamWriter xml, String name, String text) throws XMLStreamException {
        xml.writeStartElement(name);
        xml.writeCharacters(text);
        xml.writeEndElement();
    }

    private static String comment(Profile.Entry entry) {
        return "  # " + entry.place().replaceAll("\\R", " ");
    }

    private static String quoted(String text) {
        return "\""
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "\"";
    }
}
