package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a page's Java blocks as the body of one method, in a package that sees only what is public. */
final class ManualJava {
    private static final String CLASS = """
            import java.time.*;
            import java.util.*;
            import org.apache.hadoop.conf.Configuration;
            import org.apache.hadoop.fs.Path;
            import org.apache.hadoop.mapreduce.*;
            import org.apache.hadoop.mapreduce.lib.input.*;
            %s
            class Page {
                void run(Configuration conf, Job job, TaskAttemptContext context, Batch batch,
                        Path left, Path right) throws Exception {
            %s
                }
            }
            """;

    private ManualJava() {}

    static void compile(String statements, Path folder) throws IOException {
        Path source = Files.writeString(
                folder.resolve("Page.java"), CLASS.formatted(imports("Batch " + statements), statements));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter messages = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            boolean compiled = compiler.getTask(
                            messages, files, null, List.of("-proc:none"), null, files.getJavaFileObjects(source))
                    .call();
            assertThat(compiled).as(messages.toString()).isTrue();
        }
    }

    /** The manual leaves out imports, so each name stands for the public class of ours that has it. */
    private static String imports(String statements) throws IOException {
        Set<String> fileNames = Pattern.compile("\\b[A-Z]\\w+")
                .matcher(statements)
                .results()
                .map(MatchResult::group)
                .map(name -> name + ".java")
                .collect(Collectors.toSet());
        StringBuilder imports = new StringBuilder();
        try (Stream<Path> modules = Files.list(ManualPage.CHECKOUT)) {
            for (Path root : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> sources = Files.walk(root)) {
                    sources.filter(file -> fileNames.contains(file.getFileName().toString()))
                            .map(file -> root.relativize(file)
                                    .toString()
                                    .replaceFirst("\\.java$", "")
                                    .replace('/', '.'))
                            .filter(ManualJava::isPublic)
                            .forEach(name ->
                                    imports.append("import ").append(name).append(";\n"));
                }
            }
        }
        return imports.toString();
    }

    private static boolean isPublic(String className) {
        try {
            return Modifier.isPublic(Class.forName(className, false, ManualJava.class.getClassLoader())
                    .getModifiers());
        } catch (ClassNotFoundException inAModuleThatUsersDoNotGet) {
            return false;
        }
    }
}
