package io.millrace.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README or a page of docs/, and its fenced blocks. */
record ManualPage(Path file, String text) {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)( needs=\\w+)?\n(.*?)^```$");

    /** A block that is not {@code runnable} says on its fence what it needs, as in {@code sh needs=cluster}. */
    record Block(String language, boolean runnable, String code) {}

    static List<ManualPage> all() throws IOException {
        List<ManualPage> pages = new ArrayList<>();
        try (Stream<Path> docs = Files.list(CHECKOUT.resolve("docs"))) {
            for (Path file : Stream.concat(Stream.of(CHECKOUT.resolve("README.md")), docs.sorted())
                    .filter(path -> path.toString().endsWith(".md"))
                    .toList()) {
                pages.add(new ManualPage(file, Files.readString(file)));
            }
        }
        return pages;
    }

    List<Block> blocks() {
        return FENCE.matcher(text)
                .results()
                .map(fence -> new Block(fence.group(1), fence.group(2) == null, fence.group(3)))
                .toList();
    }

    String prose() {
        return FENCE.matcher(text).replaceAll("");
    }

    @Override
    public String toString() {
        return CHECKOUT.relativize(file).toString();
    }
}
