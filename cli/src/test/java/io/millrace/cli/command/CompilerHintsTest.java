package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerHintsTest {
    @Test
    void theJvmAcceptsThemAndNoFileIsLeft(@TempDir Path parent) throws Exception {
        Path folder = Files.createDirectory(parent.resolve("with a space"));
        assertThat(CompilerHints.give(true, folder)).contains("1 compiler directives added");
        assertThat(folder).isEmptyDirectory();
    }
}
