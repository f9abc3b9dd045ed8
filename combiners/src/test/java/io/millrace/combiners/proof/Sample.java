package io.millrace.combiners.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.io.Writable;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/**
 * A reducer as source, with Text keys.
 *
 * @param base "new", "old", or the sample that it extends
 * @param values the value class without "Writable"
 */
record Sample(String name, String base, String values, String expected, String members) {
    private static final Pattern HEAD = Pattern.compile("(?s)(\\w+), (\\w+), (\\w+): ([^\n]*)\n(.*)");
    /** One line, so that the members keep their line numbers. */
    private static final String IMPORTS = "import java.io.*; import java.util.*; import org.apache.hadoop.io.*;"
            + " import org.apache.hadoop.mapreduce.*; ";

    enum Compiler {
        JAVAC_8,
        JAVAC_17,
        JAVAC_11_WITHOUT_LINES,
        ECLIPSE_21
    }

    static List<Sample> read(String resource) throws IOException {
        try (InputStream in = Sample.class.getResourceAsStream(resource)) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("(?m)^== "))
                    .skip(1)
                    .map(HEAD::matcher)
                    .peek(Matcher::matches)
                    .map(head -> new Sample(head.group(1), head.group(2), head.group(3), head.group(4), head.group(5)))
                    .toList();
        }
    }

    Class<? extends Writable> valueClass() throws ClassNotFoundException {
        return Class.forName("org.apache.hadoop.io." + values + "Writable").asSubclass(Writable.class);
    }

    private String source() {
        String type = values + "Writable";
        String old = "org.apache.hadoop.mapred.";
        String parent = switch (base) {
            case "new" -> "Reducer<Text, " + type + ", Object, Object>";
            case "old" -> old + "MapReduceBase implements " + old + "Reducer<Text, " + type + ", Object, Object>";
            default -> base;
        };
        String reduce = base.equals("old")
                ? "Iterator<" + type + "> values, " + old + "OutputCollector<Object, Object> output, " + old
                        + "Reporter reporter) throws IOException"
                : "Iterable<" + type + "> values, Context context) throws IOException, InterruptedException";
        return IMPORTS + "public class " + name + " extends " + parent + " { "
                + members.replace("REDUCE {", "public void reduce(Text key, " + reduce + " {") + " }";
    }

    static URLClassLoader compile(List<Sample> samples, Compiler compiler, Path folder) throws Exception {
        String hadoop = Path.of(Writable.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        List<String> arguments =
                new ArrayList<>(List.of("-cp", hadoop, "-d", folder.toString(), "-nowarn", "-proc:none"));
        arguments.addAll(
                switch (compiler) {
                    case JAVAC_8 -> List.of("--release", "8");
                    case JAVAC_17 -> List.of("--release", "17");
                    case JAVAC_11_WITHOUT_LINES -> List.of("--release", "11", "-g:none");
                    case ECLIPSE_21 -> List.of("-21", "-preserveAllLocals");
                });
        for (Sample sample : samples) {
            arguments.add(Files.writeString(folder.resolve(sample.name + ".java"), sample.source())
                    .toString());
        }
        String[] words = arguments.toArray(new String[0]);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        PrintWriter log = new PrintWriter(errors, true, UTF_8);
        boolean compiled = compiler == Compiler.ECLIPSE_21
                ? BatchCompiler.compile(words, log, log, null)
                : ToolProvider.getSystemJavaCompiler().run(null, errors, errors, words) == 0;
        assertThat(compiled).as(errors.toString(UTF_8)).isTrue();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Sample.class.getClassLoader());
    }

    @Override
    public String toString() {
        return name + ": " + members;
    }
}
