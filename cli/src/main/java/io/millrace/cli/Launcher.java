package io.millrace.cli;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Starts Millrace from {@code millrace.jar}. The jars nested in {@code lib/} are loaded ahead of Hadoop's classpath,
 * whose older Guava, Jackson and snappy-java would otherwise win. Hadoop's own classes and its logging are shared.
 */
final class Launcher {
    private static final String ENTRY_POINT = "io.millrace.cli.command.Cli";
    private static final String LIB = "lib/";

    private Launcher() {}

    static void launch(String[] args) throws IOException, ReflectiveOperationException, URISyntaxException {
        CompilerHints.giveInBackground();
        Path self = Path.of(Launcher.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        // RunJar has unpacked the jar, unless told not to; Oozie never does.
        List<URL> jars = Files.isDirectory(self) ? list(self.resolve(LIB)) : unpack(self);
        ClassLoader loader = new ChildFirstLoader(jars, Launcher.class.getClassLoader());
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        try {
            thread.setContextClassLoader(loader);
            loader.loadClass(ENTRY_POINT).getMethod("main", String[].class).invoke(null, (Object) args);
        } catch (InvocationTargetException wrapper) {
            // Oozie tells an exit status from a failure by the exception's class.
            if (wrapper.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw wrapper;
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private static List<URL> list(Path folder) throws IOException {
        List<URL> jars = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
                for (Path file : files) {
                    jars.add(file.toUri().toURL());
                }
            }
        }
        return jars;
    }

    private static List<URL> unpack(Path jar) throws IOException {
        Path folder = Files.createTempDirectory("millrace-lib-");
        folder.toFile().deleteOnExit();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().startsWith(LIB) && !entry.isDirectory()) {
                    Path file = folder.resolve(Path.of(entry.getName()).getFileName());
                    file.toFile().deleteOnExit();
                    try (InputStream in = zip.getInputStream(entry)) {
                        Files.copy(in, file);
                    }
                }
            }
        }
        return list(folder);
    }
}
