package io.millrace.tuning;

import io.millrace.core.ByteSize;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Lets one map of an existing job read many small files, through Hadoop's own combining input formats. */
final class SmallFiles {
    private static final String OLD_FORMAT_KEY = "mapred.input.format.class";
    private static final String OLD_API = "org.apache.hadoop.mapred.";
    private static final String NEW_API = "org.apache.hadoop.mapreduce.lib.input.";
    private static final String TEXT = "TextInputFormat";
    private static final long MAX_SPLIT_BYTES = 256 * ByteSize.MIB;

    /** How a mapper learns which file it reads. With several files to a map it would fail, or be told the wrong one. */
    private static final List<String> SIGNS_OF_FILE_USE = List.of("getInputSplit", "map.input.");

    private SmallFiles() {}

    static void combine(Profile profile, Choices choices, JobFacts job) {
        if (profile.value(ProfileKey.COMBINE_FILES).filter("on"::equals).isEmpty()) {
            return;
        }
        JobConf conf = choices.conf();
        // This is how Job.submit decides, which may not have run yet.
        boolean isNew = conf.getBoolean("mapred.mapper.new-api", conf.get("mapred.mapper.class") == null);
        String key = isNew ? MRJobConfig.INPUT_FORMAT_CLASS_ATTR : OLD_FORMAT_KEY;
        String api = isNew ? NEW_API : OLD_API;
        String format = conf.getTrimmed(key, api + TEXT);
        if (!format.equals(api + TEXT) && !format.equals(api + "SequenceFileInputFormat")) {
            choices.note(key, format, "Hadoop can combine only plain text and sequence files");
        } else if (mayAskForFile(conf, isNew ? MRJobConfig.MAP_CLASS_ATTR : "mapred.mapper.class")) {
            choices.note(key, format, "files are not combined, since the mapper may ask which file it reads");
        } else {
            String combining = (isNew ? api : api + "lib.") + "Combine" + format.substring(api.length());
            choices.amend(key, combining, profile.place(ProfileKey.COMBINE_FILES));
            int slots = conf.getInt("mapreduce.local.map.tasks.maximum", 1);
            long splitBytes = job.input()
                    .filter(input -> job.local() && input.complete())
                    .map(input -> Math.min(MAX_SPLIT_BYTES, input.bytes() / Math.max(1, slots) + 1))
                    .orElse(MAX_SPLIT_BYTES);
            choices.choose(FileInputFormat.SPLIT_MAXSIZE, splitBytes, "the files of one map, together");
        }
    }

    private static boolean mayAskForFile(JobConf conf, String mapperKey) {
        // These run code that cannot be seen from here.
        if (conf.get("stream.map.streamprocessor") != null || conf.get("mapreduce.chain.mapper.size") != null) {
            return true;
        }
        for (Class<?> type = conf.getClass(mapperKey, Object.class);
                type != Object.class;
                type = type.getSuperclass()) {
            try (InputStream bytes =
                    type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
                if (bytes == null) {
                    return true;
                }
                String text = new String(bytes.readAllBytes(), StandardCharsets.ISO_8859_1);
                if (SIGNS_OF_FILE_USE.stream().anyMatch(text::contains)) {
                    return true;
                }
            } catch (IOException unreadable) {
                return true;
            }
        }
        return false;
    }
}
