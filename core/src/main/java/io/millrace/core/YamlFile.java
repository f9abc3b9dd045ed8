package io.millrace.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads a user's YAML as nodes, so that every value is the text that it is written as and every mistake has its line. A
 * module that uses this class brings SnakeYAML itself.
 *
 * @param name how messages call the file, as in "The catalog tables.yaml"
 * @param code of every mistake in it
 */
public record YamlFile(String name, ErrorCode code) {
    /** Returns null for a file without content. Closes the stream. */
    public @Nullable Node read(InputStream bytes) throws IOException {
        try (Reader text = new UnicodeReader(bytes)) {
            LoaderOptions limits = new LoaderOptions();
            return new Composer(new ParserImpl(new StreamReader(text), limits), new Resolver(), limits).getSingleNode();
        } catch (MarkedYAMLException e) {
            throw problem(e.getProblemMark(), e.getProblem() + ". Correct the YAML.");
        } catch (YAMLException e) {
            throw problem(null, e.getMessage() + ". Save it as YAML in UTF-8.");
        }
    }

    /** The entries of a mapping, in which no name may come twice in any letter case. */
    public List<NodeTuple> pairs(Node node) {
        if (!(node instanceof MappingNode mapping)) {
            throw problem(node.getStartMark(), "names with values are expected. Write them as name: value.");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (NodeTuple pair : mapping.getValue()) {
            String key = text(pair.getKeyNode());
            if (!seen.add(key)) {
                throw problem(pair.getKeyNode().getStartMark(), "\"" + key + "\" is given twice. Remove one.");
            }
        }
        return mapping.getValue();
    }

    public String text(Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw problem(node.getStartMark(), "a single value is expected. Put it in quotes.");
        }
        return scalar.getValue();
    }

    /** The file's name, and the line if there is one. */
    public String place(@Nullable Mark mark) {
        return name + (mark == null ? "" : ", line " + (mark.getLine() + 1));
    }

    public MillraceException problem(@Nullable Mark mark, String what) {
        return new MillraceException(code, place(mark) + ": " + what);
    }
}
