package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerHintsTest {
    @Test
    void theJvmAcceptsThemAndNoFileIsLeft(@TempDir Path parent) throws Exception {
        Path folder = Files.createDirectory(parent.resolve("with a space"));
        for (CompilerHints.Excluded excluded : CompilerHints.Excluded.values()) {
            String answer = CompilerHints.give(excluded, folder);
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerDirectivesRemove",
                            new Object[0],
                            new String[0]);
            assertThat(answer).contains("1 compiler directives added");
        }
        assertThat(folder).isEmptyDirectory();
    }
}
