package io.millrace.cli.pack;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Does during the build what the JVM does when it first meets a lambda, a method reference or a record's implicit method.
 * A small run meets hundreds, and a cold JVM takes several times longer to generate their code than to load it.
 */
final class CallSites {
    private static final String SUFFIX = ".class";

    private CallSites() {}

    /** Takes and returns files by their names in a jar. Each nest must be there whole. */
    static Map<String, byte[]> linked(Map<String, byte[]> files) {
        Map<String, ClassNode> classes = new LinkedHashMap<>();
        files.forEach((name, content) -> {
            if (name.endsWith(SUFFIX)) {
                ClassNode type = new ClassNode();
                new ClassReader(content).accept(type, 0);
                classes.put(type.name, type);
            }
        });
        Map<String, byte[]> result = new LinkedHashMap<>(files);
        for (ClassNode type : classes.values()) {
            ClassNode host = type.nestHostClass == null ? type : requireNonNull(classes.get(type.nestHostClass));
            replaceIn(type, host, result);
        }
        for (ClassNode type : classes.values()) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            result.put(type.name + SUFFIX, writer.toByteArray());
        }
        return result;
    }

    private static void replaceIn(ClassNode type, ClassNode nestHost, Map<String, byte[]> files) {
        int count = 0;
        for (MethodNode method : List.copyOf(type.methods)) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site && LambdaClass.canReplace(site)) {
                    String name = type.name + "$$Lambda" + ++count;
                    LambdaClass lambda = new LambdaClass(name, site);
                    // A lambda's body is a private method.
                    nestHost.visitNestMember(name);
                    files.put(name + SUFFIX, lambda.code(type.version, nestHost.name));
                    method.instructions.set(site, lambda.creation());
                } else if (instruction instanceof InvokeDynamicInsnNode site && RecordMethod.canReplace(site)) {
                    method.instructions.set(site, RecordMethod.addTo(type, site));
                }
            }
        }
    }
}
