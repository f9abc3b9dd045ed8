package io.millrace.combiners.proof;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A program's classes as bytecode, with the JVM's rules for finding their members. Names have slashes. */
final class ClassFiles {
    record Method(ClassNode owner, MethodNode code) {
        boolean is(int access) {
            return (code.access & access) != 0;
        }

        boolean hasCode() {
            return code.instructions.size() > 0;
        }
    }

    /** Named by the class that declares it, since code may reach it through any subclass. */
    record Field(String owner, String name, String descriptor) {}

    private final ClassLoader loader;
    private final Map<String, Optional<ClassNode>> parsed = new HashMap<>();

    ClassFiles(ClassLoader loader) {
        this.loader = loader;
    }

    /** Java's and Hadoop's own classes, which are trusted to do what their manuals say. */
    static boolean isPlatform(String name) {
        return name.startsWith("org/apache/hadoop/")
                ? Stream.of("mapred/", "mapreduce/", "io/", "conf/", "fs/", "util/", "security/")
                        .anyMatch(part -> name.startsWith(part, "org/apache/hadoop/".length()))
                : Stream.of("java/", "javax/", "jdk/", "sun/", "[").anyMatch(name::startsWith);
    }

    static String simpleName(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    Optional<ClassNode> find(String name) {
        return parsed.computeIfAbsent(name, this::parse);
    }

    /** The file of a class that was found. */
    byte[] bytesOf(String name) {
        try (InputStream in = Objects.requireNonNull(loader.getResourceAsStream(name + ".class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    private static Unproved unreadable(String name, Exception cause) {
        return new Unproved("the class file of " + name.replace('/', '.') + " cannot be read (" + cause + ")");
    }

    private Optional<ClassNode> parse(String name) {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            if (in == null) {
                return Optional.empty();
            }
            ClassNode type = new ClassNode();
            new ClassReader(in).accept(type, ClassReader.SKIP_FRAMES);
            return Optional.of(type);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw unreadable(name, e);
        }
    }

    /** The class and its superclasses, as far as they can be found and are not Java's own. */
    List<ClassNode> lineage(String name) {
        List<ClassNode> lineage = new ArrayList<>();
        for (String next = name; next != null && !next.startsWith("java/"); ) {
            ClassNode type = find(next).orElse(null);
            if (type == null || lineage.contains(type)) {
                break;
            }
            lineage.add(type);
            next = type.superName;
        }
        return lineage;
    }

    /** The nearest declaration in the class or above it. Default methods are not found. */
    Optional<Method> declared(String owner, String name, String descriptor) {
        return declarations(owner, name, descriptor).findFirst();
    }

    /** What a virtual call runs on an object of exactly this class. */
    Optional<Method> selected(String receiver, String owner, String name, String descriptor) {
        Optional<Method> named = declared(owner, name, descriptor);
        if (named.isPresent() && named.get().is(Opcodes.ACC_PRIVATE)) {
            return named;
        }
        boolean overridableAnywhere = named.isEmpty() || named.get().is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED);
        return declarations(receiver, name, descriptor)
                .filter(method -> !method.is(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC))
                .findFirst()
                .filter(method -> overridableAnywhere || packageOf(method).equals(packageOf(named.orElseThrow())));
    }

    private static String packageOf(Method method) {
        return method.owner().name.substring(0, method.owner().name.lastIndexOf('/') + 1);
    }

    private Stream<Method> declarations(String owner, String name, String descriptor) {
        return lineage(owner).stream()
                .flatMap(type -> type.methods.stream()
                        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
                        .map(method -> new Method(type, method)));
    }

    Field field(FieldInsnNode access) {
        for (ClassNode type : lineage(access.owner)) {
            for (FieldNode field : type.fields) {
                if (field.name.equals(access.name) && field.desc.equals(access.desc)) {
                    return new Field(type.name, access.name, access.desc);
                }
            }
        }
        return new Field(access.owner, access.name, access.desc);
    }
}
