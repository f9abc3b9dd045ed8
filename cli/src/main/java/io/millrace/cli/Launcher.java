package io.millrace.cli;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Starts Millrace from the {@link Libraries} in {@code millrace.jar}. */
final class Launcher {
    private static final String ENTRY_POINT = "io.millrace.cli.command.Cli";

    private Launcher() {}

    static void launch(String[] args) throws IOException, ReflectiveOperationException, URISyntaxException {
        ClassLoader loader = loader();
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

    private static ClassLoader loader() throws IOException, URISyntaxException {
        ClassLoader own = Launcher.class.getClassLoader();
        List<URL> sources = new ArrayList<>();
        sources.add(Launcher.class.getProtectionDomain().getCodeSource().getLocation());
        // RunJar loads this class from the folder that it has unpacked, and lists the jar after that.
        if (own instanceof URLClassLoader runJars) {
            Collections.addAll(sources, runJars.getURLs());
        }
        for (URL source : sources) {
            File jar = new File(source.toURI());
            Libraries libraries = jar.isFile() ? Libraries.in(jar) : null;
            if (libraries != null) {
                return new LibraryLoader(libraries, own);
            }
        }
        if (own.getResource(ENTRY_POINT.replace('.', '/') + ".class") == null) {
            throw new IOException("millrace.jar has lost its libraries, as it does when it is repacked or signed."
                    + " Use the file as it was built.");
        }
        return own;
    }
}
