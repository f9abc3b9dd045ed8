package io.millrace.tuning.run;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Learns the status that a program gives to {@code System.exit}, which the JVM does not tell its shutdown hooks. The
 * other way to learn it, a security manager, prints warnings on Java 17 and is gone from later releases.
 */
public final class ExitCalls {
    /** The method's name as a constant pool holds it. */
    private static final String EXIT_CONSTANT = "\1\0\4exit";

    private static final Map<Thread, Integer> STATUSES = new ConcurrentHashMap<>();

    private ExitCalls() {}

    /** Stands in for {@code System.exit} in the program's classes. */
    public static void exit(int status) {
        note(status);
        System.exit(status);
    }

    /** Keeps the status with which the calling thread exits. */
    public static void note(int status) {
        STATUSES.put(Thread.currentThread(), status);
    }

    /** The threads that are in {@code System.exit}. A signal shuts the JVM down without one. */
    static List<Thread> exitingThreads() {
        List<Thread> exiting = new ArrayList<>();
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            for (StackTraceElement frame : frames) {
                if (frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit")) {
                    exiting.add(thread);
                }
            }
        });
        return exiting;
    }

    /** Null when the call came from a class that was not redirected, such as a library's. */
    static @Nullable Integer statusOf(Thread exiting) {
        return STATUSES.get(exiting);
    }

    /** Returns the class file with its calls to {@code System.exit} going through {@link #exit}. */
    static byte[] redirect(byte[] classFile) {
        return new String(classFile, StandardCharsets.ISO_8859_1).contains(EXIT_CONSTANT)
                ? Redirector.rewrite(classFile)
                : classFile;
    }

    private static final class Redirector extends ClassVisitor {
        private Redirector(ClassWriter writer) {
            super(Opcodes.ASM9, writer);
        }

        static byte[] rewrite(byte[] classFile) {
            ClassReader reader = new ClassReader(classFile);
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new Redirector(writer), 0);
            return writer.toByteArray();
        }

        @Override
        public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            return new MethodVisitor(api, super.visitMethod(access, method, type, signature, thrown)) {
                @Override
                public void visitMethodInsn(
                        int opcode, String owner, String name, String descriptor, boolean inInterface) {
                    boolean exits = owner.equals("java/lang/System") && name.equals("exit");
                    super.visitMethodInsn(
                            opcode,
                            exits ? Type.getInternalName(ExitCalls.class) : owner,
                            name,
                            descriptor,
                            inInterface);
                }
            };
        }
    }
}
