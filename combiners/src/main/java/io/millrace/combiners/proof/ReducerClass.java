package io.millrace.combiners.proof;

import io.millrace.combiners.proof.ClassFiles.Field;
import io.millrace.combiners.proof.ClassFiles.Method;
import io.millrace.combiners.proof.Term.Holder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A reducer and the program's code that it can reach. It is refused if that code has another way to the records than the
 * parameters of {@code reduce}.
 */
final class ReducerClass {
    static final String NEW_BASE = "org/apache/hadoop/mapreduce/Reducer";

    private static final String NEW_REDUCE = "(Ljava/lang/Object;Ljava/lang/Iterable;L" + NEW_BASE + "$Context;)V";
    private static final String OLD_REDUCE = "(Ljava/lang/Object;Ljava/util/Iterator;"
            + "Lorg/apache/hadoop/mapred/OutputCollector;Lorg/apache/hadoop/mapred/Reporter;)V";
    private static final String RUN = "(L" + NEW_BASE + "$Context;)V";
    private static final Pattern CONTEXT =
            Pattern.compile("org/apache/hadoop/mapred(uce)?/[\\w/$]*(Context(Impl)?|Reporter)\\b");
    private static final Set<String> RECORD_ACCESS =
            Set.of("getValues", "nextKey", "nextKeyValue", "getCurrentKey", "getCurrentValue", "getProgress");
    private static final int MOST_CLASSES = 2000;

    private final ClassFiles files;
    private final String name;
    private final List<ClassNode> lineage;
    private final boolean newApi;
    private final Method reduce;
    private final Set<String> helpers = new HashSet<>();
    private final Set<String> reached = new HashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();
    /** Fields that may hold a Writable that someone else made. */
    private final Set<Field> shared = new HashSet<>();

    ReducerClass(ClassLoader loader, String className) {
        files = new ClassFiles(loader);
        name = className.replace('.', '/');
        lineage = files.lineage(name);
        String missing = lineage.isEmpty() ? name : lineage.get(lineage.size() - 1).superName;
        if (lineage.isEmpty() || !missing.startsWith("java/")) {
            throw new Unproved("the class " + missing.replace('/', '.') + " is not on the class path");
        }
        newApi = lineage.stream().anyMatch(type -> type.name.equals(NEW_BASE));
        Optional<Method> old = files.declared(name, "reduce", OLD_REDUCE);
        if (newApi && old.isPresent()) {
            throw new Unproved("it is a reducer of both APIs at once");
        }
        reduce = (newApi ? files.declared(name, "reduce", NEW_REDUCE) : old)
                .filter(Method::hasCode)
                .orElseThrow(() -> new Unproved(name.replace('/', '.') + " is no reducer, or has no reduce method"));
        files.declared(name, "run", RUN)
                .filter(run -> newApi && !run.owner().name.equals(NEW_BASE))
                .ifPresent(run -> {
                    throw new Unproved(ClassFiles.simpleName(run.owner().name)
                            + " overrides run(), which can read the records in any way");
                });
        if (reduce.owner().name.equals(NEW_BASE)) {
            throw new Unproved("it does not override reduce(key, Iterable, Context), so it writes every value");
        }
        lineage.stream().filter(type -> !type.name.equals(NEW_BASE)).forEach(this::read);
    }

    boolean isNewApi() {
        return newApi;
    }

    /** The method that Hadoop calls, which is mostly a bridge to the one that was written. */
    Method reduce() {
        return reduce;
    }

    /** The code that a call runs, if that is certain and not Java's or Hadoop's. */
    Optional<Method> target(MethodInsnNode call, boolean onThis) {
        boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
        if ((!isStatic && !onThis) || isForeign(call.owner)) {
            return Optional.empty();
        }
        return (isStatic || call.getOpcode() == Opcodes.INVOKESPECIAL
                        ? files.declared(call.owner, call.name, call.desc)
                        : files.selected(name, call.owner, call.name, call.desc))
                .filter(Method::hasCode);
    }

    /** Whether calling a method of this class can set off a static initialiser. The reducer's own have run by then. */
    boolean mayInitialise(ClassNode type) {
        return files.lineage(type.name).stream()
                .filter(ancestor -> !isInLineage(ancestor.name))
                .flatMap(ancestor -> ancestor.methods.stream())
                .anyMatch(method -> method.name.equals(FlatMethod.INITIALISER));
    }

    /** Notes that code of this class is part of the proof. */
    void relyOn(ClassNode type) {
        helpers.add(type.name);
    }

    /** The class files of the reducer's lineage and helpers, by their classes' names. Hadoop's own are left out. */
    Map<String, byte[]> provedCode() {
        return Stream.concat(lineage.stream().map(type -> type.name), helpers.stream())
                .filter(type -> !ClassFiles.isPlatform(type))
                .distinct()
                .collect(Collectors.toMap(type -> type, files::bytesOf));
    }

    Field field(FieldInsnNode access) {
        return files.field(access);
    }

    /** What a field of the reducer holds, if it is only ever given new standard Writables. */
    Optional<Holder> holderIn(Field field) {
        String type = Type.getType(field.descriptor()).getInternalName();
        return Writables.isStandard(type) && !shared.contains(field)
                ? Optional.of(new Holder(type, field))
                : Optional.empty();
    }

    /** "line 41", with the file if it is not the reducer's. */
    String place(Method method, AbstractInsnNode instruction) {
        for (AbstractInsnNode at = instruction; at != null; at = at.getPrevious()) {
            if (at instanceof LineNumberNode line) {
                String file = method.owner().sourceFile;
                boolean elsewhere = file != null && !file.equals(lineage.get(0).sourceFile);
                return "line " + line.line + (elsewhere ? " of " + file : "");
            }
        }
        return ClassFiles.simpleName(method.owner().name) + "." + method.code().name + "()";
    }

    private boolean isForeign(String type) {
        return ClassFiles.isPlatform(type) && !isInLineage(type);
    }

    private boolean isInLineage(String type) {
        return lineage.stream().anyMatch(ancestor -> ancestor.name.equals(type));
    }

    /** Extends the checks from the reducer's own classes to all that they can reach, which may be whole libraries. */
    void readReachableCode() {
        while (!unread.isEmpty()) {
            files.find(unread.remove()).ifPresent(this::read);
        }
    }

    private void read(ClassNode type) {
        reach(type.superName);
        type.interfaces.forEach(this::reach);
        for (MethodNode code : type.methods) {
            for (AbstractInsnNode instruction : code.instructions) {
                read(new Method(type, code), instruction);
            }
        }
    }

    private void reach(String type) {
        if (!ClassFiles.isPlatform(type) && !isInLineage(type) && reached.add(type)) {
            if (reached.size() > MOST_CLASSES) {
                throw new Unproved("it reaches more than " + MOST_CLASSES + " classes");
            }
            unread.add(type);
        }
    }

    private void read(Method method, AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            readCall(method, instruction, call.owner, call.name, call.desc);
        } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
            for (Object argument : dynamic.bsmArgs) {
                if (argument instanceof Handle handle) {
                    readCall(method, instruction, handle.getOwner(), handle.getName(), handle.getDesc());
                }
            }
        } else if (instruction instanceof LdcInsnNode load && load.cst instanceof String text) {
            readName(method, instruction, text);
        } else if (instruction instanceof FieldInsnNode access) {
            reach(access.owner);
            readName(method, instruction, access.name);
            if (access.getOpcode() == Opcodes.PUTFIELD && !storesNewObject(access)) {
                shared.add(files.field(access));
            }
        }
    }

    private static boolean storesNewObject(FieldInsnNode store) {
        return store.getPrevious() instanceof MethodInsnNode call
                && call.name.equals("<init>")
                && store.desc.equals("L" + call.owner + ";");
    }

    private void readName(Method method, AbstractInsnNode instruction, String text) {
        if (ProgramScan.CHANGED_COUNTERS.contains(text)) {
            throw new Unproved(
                    place(method, instruction) + " reads the counter " + text + ", which a combiner changes");
        }
    }

    private void readCall(Method method, AbstractInsnNode instruction, String owner, String called, String descriptor) {
        reach(owner);
        String fault = null;
        if ((RECORD_ACCESS.contains(called) && CONTEXT.matcher(owner).matches())
                || (called.equals("run") && descriptor.equals(RUN))) {
            fault = " calls " + called + "(), which sees the records outside the loop";
        } else if (owner.startsWith("java/lang/reflect/") && isInLineage(method.owner().name)) {
            fault = " uses reflection";
        } else if (!ClassFiles.isPlatform(owner)
                && !isInLineage(owner)
                && CONTEXT.matcher(descriptor).find()
                && files.declared(owner, called, descriptor)
                        .filter(Method::hasCode)
                        .isEmpty()) {
            fault = " passes the context to " + ClassFiles.simpleName(owner) + "." + called
                    + "(), whose code is unknown";
        }
        if (fault != null) {
            throw new Unproved(place(method, instruction) + fault);
        }
    }
}
