package io.millrace.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prefers Millrace's libraries to Hadoop's classpath, whose older Guava, Jackson and snappy-java would otherwise win.
 * Hadoop's own classes and its logging are not among them, and so are shared.
 */
final class LibraryLoader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final Libraries libraries;
    private final LibraryUrls urls;
    private final List<ProtectionDomain> domains = new ArrayList<>();

    LibraryLoader(Libraries libraries, ClassLoader parent) throws IOException {
        super(parent);
        this.libraries = libraries;
        urls = new LibraryUrls(libraries);
        for (Libraries.Jar jar : libraries.jars()) {
            domains.add(new ProtectionDomain(new CodeSource(urls.of(jar), (CodeSigner[]) null), null, this, null));
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.") || name.startsWith("org.apache.hadoop.")) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                List<Integer> entries = libraries.find(name.replace('.', '/') + ".class");
                return entries.isEmpty() ? getParent().loadClass(name) : define(name, entries.get(0));
            } catch (IOException e) {
                throw new LinkageError(name + " cannot be loaded: " + e.getMessage(), e);
            }
        }
    }

    private Class<?> define(String name, int entry) throws IOException {
        int jar = libraries.jarOf(entry);
        String version = libraries.jars().get(jar).version();
        String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        if (!version.isEmpty() && getDefinedPackage(packageName) == null) {
            try {
                definePackage(packageName, null, null, null, null, version, null, null);
            } catch (IllegalArgumentException byAnotherThread) {
                // It has the same version.
            }
        }
        byte[] code = libraries.content(entry);
        return defineClass(name, code, 0, code.length, domains.get(jar));
    }

    /** A native library is a resource, and must be of the same release as its classes. */
    @Override
    public @Nullable URL getResource(String name) {
        try {
            Enumeration<URL> own = findResources(name);
            return own.hasMoreElements() ? own.nextElement() : getParent().getResource(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        List<URL> found = new ArrayList<>();
        for (int entry : libraries.find(name)) {
            found.add(urls.of(libraries.jars().get(libraries.jarOf(entry)), name));
        }
        return Collections.enumeration(found);
    }
}
