package io.millrace.tuning.run;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.RunJar;

/** The class files of a program that is only to be read, found as {@code run} would find them. */
public final class ProgramClasses implements Closeable {
    private final Path jar;
    private final Path unpacked;
    private final ProgramLoader loader;

    private ProgramClasses(Path jar, Path unpacked, ProgramLoader loader) {
        this.jar = jar;
        this.unpacked = unpacked;
        this.loader = loader;
    }

    /** {@code given} holds the command line's {@code -libjars}. */
    public static ProgramClasses open(Path jar, Configuration given) throws IOException {
        Program.requireFile(jar);
        Path unpacked = Files.createTempDirectory("millrace-unjar-");
        try {
            RunJar.unJar(jar.toFile(), unpacked.toFile(), Pattern.compile("(classes|lib)/.*"));
            List<URL> urls = new ArrayList<>(List.of(
                    jar.toUri().toURL(), unpacked.resolve("classes").toUri().toURL()));
            if (Files.isDirectory(unpacked.resolve("lib"))) {
                for (File library : FileUtil.listFiles(unpacked.resolve("lib").toFile())) {
                    urls.add(library.toURI().toURL());
                }
            }
            URL[] libjars = GenericOptionsParser.getLibJars(given);
            urls.addAll(libjars == null ? List.of() : List.of(libjars));
            return new ProgramClasses(jar, unpacked, new ProgramLoader(unpacked, urls));
        } catch (IOException e) {
            FileUtil.fullyDelete(unpacked.toFile());
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    jar + " cannot be read as a jar (" + e.getMessage() + "). Name the jar before the class.",
                    e);
        }
    }

    public ClassLoader loader() {
        return loader;
    }

    /** Also takes a nested class as the source spells it, with a dot. */
    public String binaryName(String name) {
        StringBuilder candidate = new StringBuilder(name.replace('.', '/'));
        while (loader.getResource(candidate + ".class") == null) {
            int last = candidate.lastIndexOf("/");
            if (last < 0) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        jar + " has no class " + name + ". Give it with its package, as in com.example.Job.Sum.");
            }
            candidate.setCharAt(last, '$');
        }
        return candidate.toString().replace('/', '.');
    }

    @Override
    public void close() throws IOException {
        loader.close();
        FileUtil.fullyDelete(unpacked.toFile());
    }
}
