package io.millrace.cli.pack;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A record's implicit {@code equals}, {@code hashCode} or {@code toString}, with the results that the JDK's has. */
final class RecordMethod {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type OBJECTS = Type.getType(Objects.class);
    private static final Type STRING = Type.getType(String.class);
    private static final Type BUILDER = Type.getType(StringBuilder.class);

    private final ClassNode record;
    private final Type self;
    private final List<Handle> components;
    private final GeneratorAdapter code;

    private RecordMethod(ClassNode record, InvokeDynamicInsnNode site, Method method) {
        this.record = record;
        self = Type.getObjectType(record.name);
        components = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
        code = new GeneratorAdapter(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, method, null, null, record);
    }

    static boolean canReplace(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods");
    }

    /** Adds a method that does the call site's work, and returns its call. */
    static AbstractInsnNode addTo(ClassNode record, InvokeDynamicInsnNode site) {
        Method method = new Method(site.name + "$record", site.desc);
        RecordMethod writer = new RecordMethod(record, site, method);
        switch (site.name) {
            case "equals" -> writer.writeEquals();
            case "hashCode" -> writer.writeHashCode();
            case "toString" -> writer.writeToString();
            default -> throw new IllegalArgumentException(site.name);
        }
        writer.code.returnValue();
        writer.code.endMethod();
        return new MethodInsnNode(INVOKESTATIC, record.name, method.getName(), site.desc);
    }

    private void writeEquals() {
        Label differs = code.newLabel();
        code.loadArg(1);
        code.instanceOf(self);
        code.ifZCmp(GeneratorAdapter.EQ, differs);
        for (Handle component : components) {
            Type type = load(component);
            code.loadArg(1);
            code.checkCast(self);
            code.getField(self, component.getName(), type);
            if (Boxes.isPrimitive(type)) {
                code.invokeStatic(Boxes.of(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
                code.ifZCmp(GeneratorAdapter.NE, differs);
            } else {
                code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
                code.ifZCmp(GeneratorAdapter.EQ, differs);
            }
        }
        code.push(true);
        code.returnValue();
        code.mark(differs);
        code.getDelegate().visitFrame(F_SAME, 0, null, 0, null);
        code.push(false);
    }

    private void writeHashCode() {
        code.push(0);
        for (Handle component : components) {
            code.push(31);
            code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
            Type type = load(component);
            boolean primitive = Boxes.isPrimitive(type);
            code.invokeStatic(
                    primitive ? Boxes.of(type) : OBJECTS,
                    new Method("hashCode", Type.INT_TYPE, new Type[] {primitive ? type : OBJECT}));
            code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
        }
    }

    private void writeToString() {
        code.newInstance(BUILDER);
        code.dup();
        code.push(simpleName() + "[");
        code.invokeConstructor(BUILDER, Method.getMethod("void <init>(String)"));
        String separator = "";
        for (Handle component : components) {
            code.push(separator + component.getName() + "=");
            append(STRING);
            code.valueOf(load(component));
            append(OBJECT);
            separator = ", ";
        }
        code.push("]");
        append(STRING);
        code.invokeVirtual(BUILDER, Method.getMethod("String toString()"));
    }

    private String simpleName() {
        return record.innerClasses.stream()
                .filter(inner -> inner.name.equals(record.name))
                .map(inner -> inner.innerName)
                .findFirst()
                .orElse(record.name.substring(record.name.lastIndexOf('/') + 1));
    }

    private void append(Type type) {
        code.invokeVirtual(BUILDER, new Method("append", BUILDER, new Type[] {type}));
    }

    private Type load(Handle component) {
        Type type = Type.getType(component.getDesc());
        code.loadArg(0);
        code.getField(self, component.getName(), type);
        return type;
    }
}
