package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.HadoopPaths;
import io.millrace.core.MillraceException;
import io.millrace.core.YamlFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Names for tables, from a YAML file like <code>tables: {users: {path: users.csv, delimiter: ";"}}</code>. Every value
 * is taken as the text that it is written as, so YAML's own types change nothing.
 */
public final class Catalog {
    /**
     * One table.
     *
     * @param paths relative ones already resolved against the catalog's folder
     * @param options its {@link ReadOptions}
     */
    public record Entry(List<String> paths, Map<String, String> options) {
        public Entry {
            paths = List.copyOf(paths);
            options = Map.copyOf(options);
        }
    }

    private final Path file;
    private final YamlFile yaml;
    private final Map<String, Entry> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Catalog(Path file) {
        this.file = file;
        this.yaml = new YamlFile("The catalog " + file, ErrorCode.INVALID_OPTION);
    }

    /** Reads a catalog. A mistake in it is an {@code INVALID_OPTION} that names the file and line. */
    public static Catalog load(Configuration conf, Path file) throws IOException {
        FileSystem fileSystem = HadoopPaths.fileSystem(file, conf);
        Catalog catalog = new Catalog(fileSystem.makeQualified(file));
        try {
            catalog.read(catalog.yaml.read(fileSystem.open(file)));
        } catch (FileNotFoundException e) {
            throw new MillraceException(
                    ErrorCode.PATH_NOT_FOUND, "There is no catalog file " + catalog.file + ". Check the path.", e);
        }
        return catalog;
    }

    /** Letter case does not matter. */
    public Optional<Entry> find(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    /** In alphabetical order. */
    public List<String> names() {
        return List.copyOf(tables.keySet());
    }

    private void read(@Nullable Node root) {
        if (!(root instanceof MappingNode top)
                || top.getValue().size() != 1
                || !yaml.text(top.getValue().get(0).getKeyNode()).equals("tables")) {
            throw yaml.problem(
                    root == null ? null : root.getStartMark(),
                    "a catalog has the one key \"tables\". Write it like tables: {users: {path: /data/users}}.");
        }
        for (NodeTuple table : yaml.pairs(top.getValue().get(0).getValueNode())) {
            Node value = table.getValueNode();
            tables.put(
                    yaml.text(table.getKeyNode()),
                    value instanceof MappingNode ? entry(value) : new Entry(paths(value), Map.of()));
        }
    }

    private Entry entry(Node table) {
        List<String> paths = List.of();
        Map<String, String> options = new HashMap<>();
        for (NodeTuple pair : yaml.pairs(table)) {
            String key = yaml.text(pair.getKeyNode());
            if (key.equals("path")) {
                paths = paths(pair.getValueNode());
                continue;
            }
            String value = yaml.text(pair.getValueNode());
            if (key.equals("schema")
                    && value.startsWith("@")
                    && file.toUri().getScheme().equals("file")) {
                value = "@" + java.nio.file.Path.of(file.toUri().getPath()).resolveSibling(value.substring(1));
            }
            try {
                options.putAll(ReadOptions.INFERRED.with(Map.of(key, value)).values());
            } catch (MillraceException unknown) {
                throw yaml.problem(pair.getKeyNode().getStartMark(), unknown.detail());
            }
        }
        if (paths.isEmpty()) {
            throw yaml.problem(
                    table.getStartMark(), "the table has no path. Add path: with a file, a folder or a glob.");
        }
        return new Entry(paths, options);
    }

    private List<String> paths(Node node) {
        List<String> paths = new ArrayList<>();
        for (Node item : node instanceof SequenceNode list ? list.getValue() : List.of(node)) {
            try {
                Path path = new Path(yaml.text(item));
                paths.add((path.isAbsolute() ? path : new Path(file.getParent(), path)).toString());
            } catch (IllegalArgumentException e) {
                throw yaml.problem(
                        item.getStartMark(), "\"" + yaml.text(item) + "\" is not a path. Check its spelling.");
            }
        }
        return paths;
    }
}
