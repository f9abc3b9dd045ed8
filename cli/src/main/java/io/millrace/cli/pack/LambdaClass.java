package io.millrace.cli.pack;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class that {@link java.lang.invoke.LambdaMetafactory#metafactory} would make for one call site. */
final class LambdaClass {
    private static final String INSTANCE = "INSTANCE";
    private static final String FACTORY = "capture$";
    private static final Type OBJECT = Type.getType(Object.class);

    private final Type self;
    private final InvokeDynamicInsnNode site;
    private final Type implemented;
    private final Type[] captured;
    private final Method constructor;

    LambdaClass(String name, InvokeDynamicInsnNode site) {
        this.self = Type.getObjectType(name);
        this.site = site;
        implemented = Type.getReturnType(site.desc);
        captured = Type.getArgumentTypes(site.desc);
        constructor = new Method("<init>", Type.VOID_TYPE, captured);
    }

    /** Lambdas that are serializable or need bridges have another factory, and are left to the JVM. */
    static boolean canReplace(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory")
                && ((Handle) site.bsmArgs[1]).getTag() != H_INVOKESPECIAL;
    }

    /** Has the same effect on the stack as the call site. */
    AbstractInsnNode creation() {
        return captured.length == 0
                ? new FieldInsnNode(GETSTATIC, self.getInternalName(), INSTANCE, implemented.getDescriptor())
                : new MethodInsnNode(INVOKESTATIC, self.getInternalName(), FACTORY, site.desc);
    }

    byte[] code(int version, String nestHost) {
        ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String[] interfaces = {implemented.getInternalName()};
        int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
        out.visit(version, access, self.getInternalName(), null, OBJECT.getInternalName(), interfaces);
        out.visitNestHost(nestHost);
        writeConstructor(out);
        writeCreation(out);
        writeCall(out);
        return out.toByteArray();
    }

    private void writeConstructor(ClassWriter out) {
        GeneratorAdapter code = new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, out);
        code.loadThis();
        code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
        for (int i = 0; i < captured.length; i++) {
            out.visitField(ACC_PRIVATE | ACC_FINAL, field(i), captured[i].getDescriptor(), null, null);
            code.loadThis();
            code.loadArg(i);
            code.putField(self, field(i), captured[i]);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeCreation(ClassWriter out) {
        boolean shared = captured.length == 0;
        Method method = shared ? Method.getMethod("void <clinit>()") : new Method(FACTORY, site.desc);
        GeneratorAdapter code = new GeneratorAdapter(ACC_STATIC, method, null, null, out);
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(self, constructor);
        if (shared) {
            out.visitField(ACC_STATIC | ACC_FINAL, INSTANCE, implemented.getDescriptor(), null, null);
            code.putStatic(self, INSTANCE, implemented);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeCall(ClassWriter out) {
        Type erased = (Type) site.bsmArgs[0];
        Handle target = (Handle) site.bsmArgs[1];
        Type[] instantiated = ((Type) site.bsmArgs[2]).getArgumentTypes();
        Type owner = Type.getObjectType(target.getOwner());
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        Type result = Type.getReturnType(target.getDesc());
        Method method = new Method(site.name, erased.getDescriptor());
        GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, method, null, null, out);
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.newInstance(owner);
            code.dup();
            result = owner;
        } else if (target.getTag() != H_INVOKESTATIC) {
            parameters.add(0, owner);
        }
        for (int i = 0; i < captured.length; i++) {
            code.loadThis();
            code.getField(self, field(i), captured[i]);
        }
        for (int i = 0; i < instantiated.length; i++) {
            code.loadArg(i);
            convert(code, erased.getArgumentTypes()[i], instantiated[i]);
            convert(code, instantiated[i], parameters.get(captured.length + i));
        }
        code.visitMethodInsn(
                opcode(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        if (erased.getReturnType().getSort() != Type.VOID) {
            convert(code, result, erased.getReturnType());
        }
        code.returnValue();
        code.endMethod();
    }

    private static int opcode(Handle target) {
        return switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            default -> INVOKESPECIAL;
        };
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (Boxes.isPrimitive(from) && Boxes.isPrimitive(to)) {
            code.cast(from, to);
        } else if (Boxes.isPrimitive(from)) {
            Type boxed = Boxes.contentOf(to, from);
            code.cast(from, boxed);
            code.valueOf(boxed);
        } else if (Boxes.isPrimitive(to)) {
            Type unboxed = Boxes.contentOf(from, to);
            code.unbox(unboxed);
            code.cast(unboxed, to);
        } else {
            code.checkCast(to);
        }
    }

    private static String field(int index) {
        return "captured" + index;
    }
}
