package io.millrace.tuning.run;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** The user's jar, unpacked and loaded as {@code hadoop jar} does it, with its main class and arguments. */
final class Program {
    private static final String DEFAULTS = "millrace-command-line.xml";
    private static final int CLEAN_UP_SECONDS = 30;

    private final Path jar;
    private final String mainClass;
    private final List<String> args;
    private final Path resources;
    private final ProgramLoader loader;

    private Program(Path jar, String mainClass, List<String> args) throws IOException {
        this.jar = jar;
        this.mainClass = mainClass.replace('/', '.');
        this.args = args;
        Path folder = Files.createTempDirectory("millrace-unjar-");
        ShutdownHookManager.get()
                .addShutdownHook(
                        () -> FileUtil.fullyDelete(folder.toFile()),
                        RunJar.SHUTDOWN_HOOK_PRIORITY,
                        CLEAN_UP_SECONDS,
                        TimeUnit.SECONDS);
        // Ours stay apart, since Hadoop Streaming sends the unpacked folder to the cluster.
        resources = Files.createDirectory(folder.resolve("millrace"));
        Path unpacked = Files.createDirectory(folder.resolve("jar"));
        RunJar.unJar(jar.toFile(), unpacked.toFile(), RunJar.MATCH_ANY);
        loader = new ProgramLoader(unpacked, classpath(unpacked));
        offerLocalFileSystem();
    }

    /** The words are the main class, unless the manifest names it, and the arguments. */
    static Program open(Path jar, List<String> words) throws IOException {
        requireFile(jar);
        String named = mainClassIn(jar);
        if (named != null) {
            return new Program(jar, named, words);
        }
        if (words.isEmpty()) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    jar + " has no Main-Class in its manifest. Name the class after the jar.");
        }
        return new Program(jar, words.get(0), words.subList(1, words.size()));
    }

    static void requireFile(Path jar) {
        if (!Files.isRegularFile(jar)) {
            throw new MillraceException(ErrorCode.PATH_NOT_FOUND, jar + " is not a file. Name a local jar.");
        }
    }

    private static @Nullable String mainClassIn(Path jar) {
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            return manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        } catch (IOException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    jar + " cannot be read as a jar (" + e.getMessage() + "). Name the jar before its arguments.",
                    e);
        }
    }

    private List<URL> classpath(Path unpacked) throws IOException {
        List<Path> entries = new ArrayList<>(List.of(unpacked, jar, unpacked.resolve("classes")));
        if (Files.isDirectory(unpacked.resolve("lib"))) {
            try (Stream<Path> libraries = Files.list(unpacked.resolve("lib"))) {
                libraries.forEach(entries::add);
            }
        }
        entries.add(resources);
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        return urls;
    }

    /**
     * Hadoop takes the last service that it finds for a scheme, unless {@code fs.file.impl} names another. Unlike that
     * key, a service does not travel to containers with the job.
     */
    private void offerLocalFileSystem() throws IOException {
        if (FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
            Path services = Files.createDirectories(resources.resolve("META-INF/services"));
            Files.writeString(services.resolve(FileSystem.class.getName()), ChecksummedLocalFileSystem.class.getName());
        }
    }

    ClassLoader loader() {
        return loader;
    }

    /** Lets the program read the command line's settings from any new configuration, and see its {@code -libjars}. */
    void receive(Configuration given) throws IOException {
        URL[] libjars = GenericOptionsParser.getLibJars(given);
        if (libjars != null) {
            Arrays.stream(libjars).forEach(loader::append);
        }
        if (given.size() > 0) {
            try (OutputStream out = Files.newOutputStream(resources.resolve(DEFAULTS))) {
                given.writeXml(out);
            }
            Configuration.addDefaultResource(DEFAULTS);
        }
    }

    /**
     * Starts {@code main} on a thread of its own. The result comes when a JVM would end, after the last thread that is
     * no daemon, and is what {@code main} threw, if anything.
     */
    CompletableFuture<Optional<Throwable>> start() {
        Method main = mainMethod();
        Set<Thread> earlier = Thread.getAllStackTraces().keySet();
        AtomicReference<Throwable> thrown = new AtomicReference<>();
        Thread thread = new Thread(() -> invoke(main, thrown), "main");
        thread.setContextClassLoader(loader);
        thread.setDaemon(false);
        thread.start();

        CompletableFuture<Optional<Throwable>> ended = new CompletableFuture<>();
        Thread watcher = new Thread(
                () -> {
                    try {
                        awaitThreadsOtherThan(earlier);
                        ended.complete(Optional.ofNullable(thrown.get()));
                    } catch (InterruptedException e) {
                        ended.complete(Optional.of(e));
                    }
                },
                "millrace-watcher");
        watcher.setDaemon(true);
        watcher.start();
        return ended;
    }

    private Method mainMethod() {
        try {
            Method main = Class.forName(mainClass, false, loader).getMethod("main", String[].class);
            if (Modifier.isStatic(main.getModifiers())) {
                return main;
            }
            throw new NoSuchMethodException();
        } catch (ClassNotFoundException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    jar + " has no class " + mainClass
                            + ". Give the main class with its package; Millrace's own options" + " go before the jar.",
                    e);
        } catch (NoSuchMethodException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    mainClass + " has no public static main method. Name the driver's class.",
                    e);
        } catch (LinkageError e) {
            throw new MillraceException(
                    ErrorCode.JOB_FAILED,
                    mainClass + " cannot be loaded (" + e
                            + "). Add the libraries that it needs with -libjars before the"
                            + " jar, and use a Java as new as it was built for.",
                    e);
        }
    }

    private void invoke(Method main, AtomicReference<Throwable> thrown) {
        Throwable failure;
        try {
            main.invoke(null, (Object) args.toArray(new String[0]));
            return;
        } catch (InvocationTargetException e) {
            failure = e.getTargetException();
        } catch (IllegalAccessException | Error e) {
            failure = e;
        }
        thrown.set(failure);
        Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
    }

    private static void awaitThreadsOtherThan(Set<Thread> earlier) throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long started;
        // A thread that starts another and ends while the list is made leaves neither on it.
        do {
            started = threads.getTotalStartedThreadCount();
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!thread.isDaemon() && !earlier.contains(thread)) {
                    thread.join();
                }
            }
        } while (started != threads.getTotalStartedThreadCount());
    }
}
