package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The API is what the published Javadoc shows: the files that the root pom lists, less the members tagged {@code @hidden}.
 */
class PublicApiTest {
    private static final Path CHECKOUT = Path.of("..");
    private static final Pattern LISTED = Pattern.compile("<sourceFileInclude>(io/millrace/[\\w/]+)\\.java<");
    private static final Pattern OUR_TYPE = Pattern.compile("\\bio\\.millrace(\\.[a-z]+)+(\\.[A-Z]\\w*)+");

    private static final List<Element> API = new ArrayList<>();
    private static StandardJavaFileManager files;
    private static Elements elements;
    private static Trees trees;

    @BeforeAll
    static void readSources() throws IOException {
        List<String> names = LISTED.matcher(Files.readString(CHECKOUT.resolve("pom.xml")))
                .results()
                .map(match -> match.group(1))
                .toList();
        List<Path> sources = new ArrayList<>();
        for (String name : names) {
            try (Stream<Path> modules = Files.list(CHECKOUT)) {
                sources.add(modules.map(module -> module.resolve("src/main/java/" + name + ".java"))
                        .filter(Files::exists)
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("No module has " + name)));
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        files = compiler.getStandardFileManager(null, null, null);
        JavacTask task = (JavacTask) compiler.getTask(
                null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
        elements = task.getElements();
        trees = Trees.instance(task);
        for (String name : names) {
            collect(elements.getTypeElement(name.replace('/', '.')));
        }
    }

    @AfterAll
    static void closeJars() throws IOException {
        files.close();
    }

    private static void collect(Element element) {
        String comment = elements.getDocComment(element);
        boolean isVisible = element.getModifiers().contains(Modifier.PUBLIC)
                || element.getModifiers().contains(Modifier.PROTECTED);
        if (isVisible && (comment == null || !comment.contains("@hidden"))) {
            API.add(element);
            element.getEnclosedElements().forEach(PublicApiTest::collect);
        }
    }

    @Test
    void signaturesNameNoOtherTypeOfOurs() {
        Set<String> types = types();

        assertThat(API.stream()
                        .flatMap(element -> ourTypes(signature(element))
                                .filter(type -> !types.contains(type))
                                .map(type -> describe(element) + " exposes " + type)))
                .isEmpty();
    }

    @Test
    void everyMemberHasJavadoc() {
        assertThat(API.stream()
                        .filter(element -> elements.getDocComment(element) == null && !isExplainedElsewhere(element))
                        .map(PublicApiTest::describe))
                .isEmpty();
    }

    @Test
    void theManualAndTheExamplesUseOnlyTheApi() throws IOException {
        for (String folder : List.of("docs", "examples")) {
            try (Stream<Path> all = Files.walk(CHECKOUT.resolve(folder))) {
                for (Path file : all.filter(each -> each.toString().matches(".*\\.(md|java)"))
                        .toList()) {
                    assertThat(ourTypes(Files.readString(file))).as("%s", file).isSubsetOf(types());
                }
            }
        }
    }

    private static Set<String> types() {
        return API.stream()
                .filter(TypeElement.class::isInstance)
                .map(Element::toString)
                .collect(Collectors.toSet());
    }

    private static Stream<String> ourTypes(String text) {
        return OUR_TYPE.matcher(text).results().map(MatchResult::group);
    }

    /** A type annotation would stand within the name. */
    private static String signature(Element element) {
        String text = element instanceof TypeElement type
                ? type.getSuperclass() + " " + type.getInterfaces()
                : element.asType().toString();
        return text.replaceAll("@[\\w.]+ ", "");
    }

    /** By its type's comment, or by that of the method which it overrides. */
    private static boolean isExplainedElsewhere(Element element) {
        return element.getKind() == ElementKind.ENUM_CONSTANT
                || trees.getTree(element) == null
                || element.getAnnotation(Override.class) != null
                || (element.getKind() == ElementKind.CONSTRUCTOR
                        && (((ExecutableElement) element).getParameters().isEmpty()
                                || element.getEnclosingElement().getKind() == ElementKind.RECORD));
    }

    private static String describe(Element element) {
        return element.getEnclosingElement().getSimpleName() + "." + element;
    }
}
