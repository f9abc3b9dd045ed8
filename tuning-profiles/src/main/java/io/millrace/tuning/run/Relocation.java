package io.millrace.tuning.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Gives the plug-in jar its own Commons Math, under another package name. In a container Hadoop's comes first, and with
 * Hadoop 3.3 that is 3.1.1. Only the classes that ours can reach are added.
 */
final class Relocation extends Remapper {
    private static final String LIBRARY = "org/apache/commons/math3/";
    private static final String RELOCATED = "io/millrace/shaded/math3/";
    private static final String USERS = "/io/millrace/speculative";

    private final Set<String> reached = new HashSet<>();
    private final Deque<String> missing = new ArrayDeque<>();

    private Relocation() {
        super(Opcodes.ASM9);
    }

    static void applyTo(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            new Relocation().rewrite(zip);
        }
    }

    private void rewrite(FileSystem zip) throws IOException {
        try (Stream<Path> users = Files.list(zip.getPath(USERS))) {
            for (Path user : users.toList()) {
                Files.write(user, relocated(Files.readAllBytes(user)));
            }
        }
        while (!missing.isEmpty()) {
            String name = missing.remove();
            Path target = zip.getPath("/" + map(name) + ".class");
            Files.createDirectories(requireNonNull(target.getParent()));
            try (InputStream in = Relocation.class.getResourceAsStream("/" + name + ".class")) {
                if (in == null) {
                    throw new IOException("The speculator needs " + name + ", which is not on the classpath");
                }
                Files.write(target, relocated(in.readAllBytes()));
            }
        }
    }

    private byte[] relocated(byte[] classFile) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classFile).accept(new ClassRemapper(writer, this), 0);
        return writer.toByteArray();
    }

    @Override
    public String map(String name) {
        if (!name.startsWith(LIBRARY)) {
            return name;
        }
        if (reached.add(name)) {
            missing.add(name);
        }
        return RELOCATED + name.substring(LIBRARY.length());
    }
}
