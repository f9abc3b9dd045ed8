package io.millrace.combiners.proof;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Searches a program's jars and class folders for code, anywhere in it, that could notice a combiner. */
public final class ProgramScan {
    /** By their names and their display names. */
    static final List<String> CHANGED_COUNTERS = List.of(
            "REDUCE_INPUT_RECORDS",
            "Reduce input records",
            "COMBINE_INPUT_RECORDS",
            "Combine input records",
            "COMBINE_OUTPUT_RECORDS",
            "Combine output records");

    private static final String COMPARATOR = "org/apache/hadoop/io/WritableComparator";
    private static final int LARGEST_CLASS_BYTES = 16 << 20;

    /** Hadoop's classes folder in a job's jar, and a multi-release jar's folders. */
    private static final Pattern CLASS_ENTRY = Pattern.compile("(?s)(?:classes/|META-INF/versions/\\d+/)?(.*)\\.class");

    private final Map<String, byte[]> provedCode;

    private ProgramScan(Map<String, byte[]> provedCode) {
        this.provedCode = provedCode;
    }

    /** The first obstacle in a jar, the jars inside it, or a folder. */
    public static Optional<String> obstacleIn(Path source) {
        return obstacleIn(source, Map.of());
    }

    /** Also finds a class that differs from the one of its name that was proved. */
    static Optional<String> obstacleIn(Path source, Map<String, byte[]> provedCode) {
        ProgramScan scan = new ProgramScan(provedCode);
        try {
            if (Files.isDirectory(source)) {
                scan.scanFolder(source);
            } else {
                scan.scanJar(source);
            }
            return Optional.empty();
        } catch (Unproved e) {
            return Optional.of(e.reason());
        } catch (IOException | RuntimeException e) {
            return Optional.of(source + " cannot be searched for the counters that it reads (" + e + ")");
        }
    }

    private void scanFolder(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : (Iterable<Path>) tree::iterator) {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                if (isProgramClass(name)) {
                    try (InputStream in = Files.newInputStream(file)) {
                        scanClass(name, in);
                    }
                }
            }
        }
    }

    private void scanJar(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (isProgramClass(entry.getName())) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        scanClass(entry.getName(), in);
                    }
                } else if (entry.getName().endsWith(".jar")) {
                    scanInnerJar(zip.getInputStream(entry));
                }
            }
        }
    }

    private void scanInnerJar(InputStream jar) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(jar)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (isProgramClass(entry.getName())) {
                    scanClass(entry.getName(), zip);
                }
            }
        }
    }

    /** A jar may bundle Hadoop or Millrace, which name every counter. */
    static boolean isProgramClass(String entry) {
        return entry.endsWith(".class") && !ClassFiles.isPlatform(entry) && !entry.startsWith("io/millrace/");
    }

    private void scanClass(String entry, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(LARGEST_CLASS_BYTES);
        // A class file holds every name that its code uses as plain text.
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        String name = entry.substring(0, entry.lastIndexOf('.')).replace('/', '.');
        byte[] proved = provedCode.get(CLASS_ENTRY.matcher(entry).replaceFirst("$1"));
        if (proved != null && !Arrays.equals(proved, bytes)) {
            throw new Unproved("the job's jars hold another version of " + name + " than the submitting program's");
        }
        for (String counter : CHANGED_COUNTERS) {
            if (text.contains(counter)) {
                throw new Unproved(name + " reads the counter " + counter + ", which a combiner changes");
            }
        }
        if (text.contains(COMPARATOR) && text.contains("define") && redefinesStandardOrder(bytes)) {
            throw new Unproved(name + " may register its own comparator for one of Hadoop's key classes");
        }
    }

    private static boolean redefinesStandardOrder(byte[] classFile) {
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG);
        for (MethodNode method : type.methods) {
            boolean defines = false;
            boolean namesStandardKey = false;
            for (AbstractInsnNode instruction : method.instructions) {
                defines |= instruction instanceof MethodInsnNode call
                        && call.name.equals("define")
                        && call.desc.contains(COMPARATOR);
                namesStandardKey |= instruction instanceof LdcInsnNode load
                        && load.cst instanceof Type named
                        && Writables.isStandard(named.getInternalName());
            }
            if (defines && namesStandardKey) {
                return true;
            }
        }
        return false;
    }
}
