package io.millrace.cli.pack;

import io.millrace.cli.Libraries;
import io.millrace.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Writes {@code millrace.jar}: the launcher's classes as its entries, and behind them the {@link Libraries}. */
public final class JobJar {
    private static final String LAUNCHER = Main.class.getPackageName().replace('.', '/') + "/";

    private JobJar() {}

    /** Takes the folder of this module's classes, the folder of jars, and the file to write. */
    public static void main(String[] args) throws IOException {
        write(Path.of(args[0]), Path.of(args[1]), Path.of(args[2]));
    }

    /** Replaces the file by a rename, since a command that is running goes on reading it. */
    private static void write(Path classes, Path libraries, Path jobJar) throws IOException {
        byte[] launcher = launcher(classes);
        ByteBuffer zip = ByteBuffer.wrap(launcher).order(ByteOrder.LITTLE_ENDIAN);
        int offsetField = launcher.length - Libraries.END_BYTES + Libraries.END_DIRECTORY_OFFSET;
        int directory = zip.getInt(offsetField);
        Path draft = jobJar.resolveSibling(jobJar.getFileName() + ".draft");
        try (OutputStream out = Files.newOutputStream(draft)) {
            out.write(launcher, 0, directory);
            LibrariesWriter writer = new LibrariesWriter(out, directory);
            for (Path jar : list(libraries, ".jar")) {
                String name = jar.getFileName().toString();
                writer.add(name, name.startsWith("millrace-") ? QuickJar.of(jar) : Files.readAllBytes(jar));
            }
            zip.putInt(offsetField, writer.finish());
            out.write(launcher, directory, launcher.length - directory);
        }
        Files.move(draft, jobJar, StandardCopyOption.ATOMIC_MOVE);
    }

    private static byte[] launcher(Path classes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
            for (Path file : list(classes.resolve(LAUNCHER), ".class")) {
                jar.putNextEntry(new JarEntry(LAUNCHER + file.getFileName()));
                Files.copy(file, jar);
            }
        }
        return bytes.toByteArray();
    }

    private static List<Path> list(Path folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
