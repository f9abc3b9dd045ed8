package io.millrace.tuning;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.core.Spelling;
import io.millrace.core.YamlFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads one profile's YAML, and those that it extends. It reports all of a file's mistakes at once. */
final class ProfileReader {
    static final String EXTENDS = "extends";
    static final String DESCRIPTION = "description";
    static final String HADOOP = "hadoop";

    private final Configuration conf;
    private final List<String> chain;
    private final @Nullable Path file;
    private final YamlFile yaml;
    private final Map<ProfileKey, Profile.Entry> entries = new EnumMap<>(ProfileKey.class);
    private final Map<String, Profile.Entry> hadoopKeys = new TreeMap<>();
    private final List<String> mistakes = new ArrayList<>();
    private Profile parent = Profile.AUTO;
    private String description = "";

    /** {@code chain} names the profiles from the first that was asked for to this one. */
    private ProfileReader(Configuration conf, List<String> chain, @Nullable Path file) {
        this.conf = conf;
        this.chain = chain;
        this.file = file;
        this.yaml = new YamlFile("profile " + chain.get(chain.size() - 1), ErrorCode.INVALID_PROFILE);
    }

    static Profile read(String nameOrFile, Configuration conf) {
        return find(nameOrFile, null, conf, List.of());
    }

    static Profile read(Path file, Configuration conf) {
        return readFile(file, conf, List.of());
    }

    private static Profile find(String nameOrFile, @Nullable Path folder, Configuration conf, List<String> chain) {
        String name = nameOrFile.toLowerCase(Locale.ROOT);
        if (name.equals(Profile.AUTO_WORD) || name.equals(Profile.STOCK_WORD)) {
            return name.equals(Profile.AUTO_WORD) ? Profile.AUTO : Profile.STOCK;
        }
        try {
            if (Profile.shipped().contains(name)) {
                return new ProfileReader(conf, List.of(name), null)
                        .parse(requireNonNull(Profile.class.getResourceAsStream(name + ".yaml")));
            }
            return readFile(folder == null ? new Path(nameOrFile) : new Path(folder, nameOrFile), conf, chain);
        } catch (IOException | IllegalArgumentException e) {
            throw notFound(nameOrFile, e);
        }
    }

    private static Profile readFile(Path file, Configuration conf, List<String> chain) {
        List<String> longer =
                Stream.concat(chain.stream(), Stream.of(file.toString())).toList();
        if (chain.contains(file.toString())) {
            throw new MillraceException(
                    ErrorCode.INVALID_PROFILE,
                    "profiles extend each other in a circle: " + String.join(" extends ", longer) + ".");
        }
        try {
            // The raw file system, since a profile that was edited no longer matches a .crc file beside it.
            String scheme = file.toUri().getScheme();
            FileSystem files = scheme == null || scheme.equals("file")
                    ? FileSystem.getLocal(conf).getRaw()
                    : file.getFileSystem(conf);
            return new ProfileReader(conf, longer, file).parse(files.open(file));
        } catch (IOException e) {
            throw notFound(file.toString(), e);
        }
    }

    private static MillraceException notFound(String name, Exception cause) {
        return new MillraceException(
                ErrorCode.INVALID_PROFILE,
                "\"" + name + "\" is neither a readable file nor one of the profiles "
                        + String.join(", ", Profile.shipped()) + "."
                        + (cause instanceof FileNotFoundException ? "" : " (" + cause.getMessage() + ")")
                        + Spelling.didYouMean(name, Profile.shipped()).orElse(""),
                cause);
    }

    private Profile parse(InputStream bytes) throws IOException {
        Node root = yaml.read(bytes);
        if (root != null) {
            readSection("", root);
        }
        if (!mistakes.isEmpty()) {
            throw new MillraceException(ErrorCode.INVALID_PROFILE, String.join("\n", mistakes));
        }
        parent.entries().forEach(entries::putIfAbsent);
        parent.hadoopKeys().forEach(hadoopKeys::putIfAbsent);
        Profile profile =
                new Profile(chain.get(chain.size() - 1), description, parent.extendsAuto(), entries, hadoopKeys);
        MemoryChecks.checkAlone(profile);
        return profile;
    }

    private void readSection(String prefix, Node section) {
        for (NodeTuple pair : yaml.pairs(section)) {
            try {
                readPair(prefix + yaml.text(pair.getKeyNode()).toLowerCase(Locale.ROOT), pair);
            } catch (MillraceException mistake) {
                mistakes.add(mistake.detail());
            }
        }
    }

    private void readPair(String path, NodeTuple pair) {
        Node value = pair.getValueNode();
        boolean isEmpty = value.getTag().equals(Tag.NULL);
        if (path.equals(EXTENDS)) {
            readParent(value);
        } else if (path.equals(DESCRIPTION)) {
            description = yaml.text(value).strip();
        } else if (path.equals(HADOOP)) {
            if (!isEmpty) {
                yaml.pairs(value).forEach(this::readHadoopKey);
            }
        } else if (Stream.of(ProfileKey.values()).anyMatch(key -> key.section().equals(path))) {
            if (!isEmpty) {
                readSection(path + ".", value);
            }
        } else {
            readSetting(keyAt(path, pair), value);
        }
    }

    private void readParent(Node value) {
        try {
            parent = find(yaml.text(value), file == null ? null : file.getParent(), conf, chain);
        } catch (MillraceException e) {
            throw yaml.problem(value.getStartMark(), e.detail());
        }
    }

    private ProfileKey keyAt(String path, NodeTuple pair) {
        Set<String> known = new TreeSet<>(List.of(EXTENDS, DESCRIPTION, HADOOP));
        Optional<String> elsewhere = Optional.empty();
        for (ProfileKey key : ProfileKey.values()) {
            if (key.path().equals(path)) {
                return key;
            }
            known.add(pair.getValueNode() instanceof MappingNode ? key.section() : key.path());
            if (key.nameInSection().equals(path.substring(path.indexOf('.') + 1))) {
                elsewhere = Optional.of("\nDid you mean \"" + key.path() + "\"?");
            }
        }
        String advice = HadoopKeys.isHadoops(path)
                ? " Hadoop's own keys go under \"hadoop:\"."
                : Spelling.didYouMean(path, known)
                        .orElse(elsewhere.orElse(" \"millrace profile show auto\" lists them."));
        throw yaml.problem(pair.getKeyNode().getStartMark(), "there is no setting \"" + path + "\"." + advice);
    }

    private void readSetting(ProfileKey key, Node node) {
        String text = yaml.text(node).strip();
        String value = Optional.of(text.toLowerCase(Locale.ROOT))
                .filter(word -> word.equals(Profile.AUTO_WORD) || word.equals(Profile.STOCK_WORD))
                .or(() -> key.type().parse(text))
                .orElseThrow(() -> yaml.problem(
                        node.getStartMark(),
                        key.path() + " is \"" + text + "\". Give " + key.type().expected() + ", auto or stock."));
        if (entries.put(key, new Profile.Entry(value, yaml.place(node.getStartMark()))) != null) {
            throw yaml.problem(node.getStartMark(), key.path() + " is given twice. Remove one.");
        }
    }

    private void readHadoopKey(NodeTuple pair) {
        String key = yaml.text(pair.getKeyNode()).strip();
        String place = yaml.place(pair.getKeyNode().getStartMark());
        HadoopKeys.whyUseless(key).ifPresent(why -> mistakes.add(place + ": " + why));
        hadoopKeys.put(key, new Profile.Entry(yaml.text(pair.getValueNode()), place));
    }
}
