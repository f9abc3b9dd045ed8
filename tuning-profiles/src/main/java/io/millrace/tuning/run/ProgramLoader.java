package io.millrace.tuning.run;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Loads the user's program beside Hadoop, as RunJar's loader does. Of Millrace it adds only our own packages, which
 * local tasks need, and none of our libraries.
 */
final class ProgramLoader extends URLClassLoader {
    private static final ClassLoader MILLRACE = ProgramLoader.class.getClassLoader();
    private static final ClassLoader HADOOP = Configuration.class.getClassLoader();

    /** What the program must share with Hadoop, even where it otherwise prefers its own jars. */
    private static final List<String> SHARED = List.of(
            "java.",
            "javax.",
            "org.w3c.",
            "org.xml.",
            "org.apache.hadoop.",
            "org.slf4j.",
            "org.apache.log4j.",
            "org.apache.commons.logging.",
            "org.xerial.snappy.");

    static {
        registerAsParallelCapable();
    }

    /** With {@code bin/millrace} our libraries are on Hadoop's classpath, and must not hide the program's. */
    private final boolean ownFirst =
            MILLRACE.equals(HADOOP) || Boolean.parseBoolean(System.getenv("HADOOP_USE_CLIENT_CLASSLOADER"));

    private final Path unpacked;

    ProgramLoader(Path unpacked, List<URL> classpath) {
        super(classpath.toArray(new URL[0]), HADOOP);
        this.unpacked = unpacked;
    }

    void append(URL jar) {
        addURL(jar);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(ProgramLoader.class.getPackageName() + ".")) {
            // Also for a program that brings another release of Millrace.
            return MILLRACE.loadClass(name);
        }
        boolean ours = name.startsWith("io.millrace.");
        if (!ours && !prefersOwn(name)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded != null ? loaded : findClass(name);
            } catch (ClassNotFoundException notTheirs) {
                return (ours ? MILLRACE : HADOOP).loadClass(name);
            }
        }
    }

    /** Files at the top of a jar, such as {@code core-site.xml}, stay the site's. */
    @Override
    public @Nullable URL getResource(String name) {
        URL own = name.contains("/") && prefersOwn(name.replace('/', '.')) ? findResource(name) : null;
        return own != null ? own : super.getResource(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        File file = new File(unpacked.toFile(), name.replace('.', '/') + ".class");
        if (!file.isFile()) {
            return super.findClass(name);
        }
        // Unlike a channel, this stream works in a thread that was interrupted.
        try (InputStream in = new FileInputStream(file)) {
            byte[] code = ExitCalls.redirect(in.readAllBytes());
            return defineClass(
                    name, code, 0, code.length, new CodeSource(unpacked.toUri().toURL(), (CodeSigner[]) null));
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
            // The JVM says better what is wrong with the file.
            return super.findClass(name);
        }
    }

    private boolean prefersOwn(String name) {
        if (!ownFirst) {
            return false;
        }
        for (String prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return false;
            }
        }
        return true;
    }
}
