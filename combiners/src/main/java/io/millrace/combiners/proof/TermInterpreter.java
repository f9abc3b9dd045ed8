package io.millrace.combiners.proof;

import io.millrace.combiners.proof.Term.Boxed;
import io.millrace.combiners.proof.Term.Constant;
import io.millrace.combiners.proof.Term.Element;
import io.millrace.combiners.proof.Term.Holder;
import io.millrace.combiners.proof.Term.Operation;
import io.millrace.combiners.proof.Term.Role;
import io.millrace.combiners.proof.Term.Unknown;
import io.millrace.combiners.proof.Trace.Content;
import io.millrace.combiners.proof.Trace.Member;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Gives instructions their meaning as {@link Term}s, and refuses each whose whole effect it does not know. */
final class TermInterpreter extends OperandInterpreter<Term> {
    private static final Set<String> NUMBER_CLASSES = Set.of(
            "java/lang/Math",
            "java/lang/StrictMath",
            "java/lang/Integer",
            "java/lang/Long",
            "java/lang/Float",
            "java/lang/Double",
            "java/lang/Boolean");
    private static final Term NOTHING = new Unknown("nothing", 1);

    /** What the traces of one proof have shown so far. */
    static final class Findings {
        final Set<Holder> holders = new HashSet<>();

        @Nullable
        String valueClass;
        /** The first instruction that a loop may not have, though its result is known. */
        @Nullable
        Unproved hazard;
    }

    private final Flow flow;
    private final Findings findings;
    private final Trace trace;

    TermInterpreter(Flow flow, Findings findings, Trace trace) {
        this.flow = flow;
        this.findings = findings;
        this.trace = trace;
    }

    @Override
    public Term newValue(@Nullable Type type) {
        return NOTHING;
    }

    @Override
    public Term merge(Term first, Term second) {
        throw new IllegalStateException("Traces never join");
    }

    @Override
    Term apply(AbstractInsnNode instruction, List<Term> operands, int size) {
        Term constant = Constant.pushedBy(instruction);
        int opcode = instruction.getOpcode();
        if (constant != null) {
            return constant;
        } else if (instruction instanceof MethodInsnNode call) {
            return call(call, operands, size);
        } else if (instruction instanceof FieldInsnNode access) {
            return field(access, operands, size);
        } else if (instruction instanceof IincInsnNode increment) {
            return new Operation(Opcodes.IADD, List.of(operands.get(0), new Constant(increment.incr)), 1);
        } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG) {
            if (opcode >= Opcodes.IDIV && opcode <= Opcodes.DREM) {
                hazard("divides inside the loop");
            }
            return new Operation(opcode, operands, size);
        } else if (opcode == Opcodes.CHECKCAST) {
            return cast(operands.get(0), ((TypeInsnNode) instruction).desc);
        } else if (opcode == Opcodes.NEW) {
            String type = ((TypeInsnNode) instruction).desc;
            hazard("makes a new " + ClassFiles.simpleName(type) + " inside the loop");
            return Writables.isStandard(type) ? new Holder(type, instruction) : new Unknown(instruction, 1);
        } else if (opcode == Opcodes.LDC) {
            return new Unknown(instruction, size);
        } else if (instruction instanceof InvokeDynamicInsnNode) {
            throw refusal("builds a string or a lambda inside the loop");
        } else if ((opcode >= Opcodes.IALOAD && opcode <= Opcodes.SASTORE)
                || (opcode >= Opcodes.NEWARRAY && opcode <= Opcodes.ARRAYLENGTH)) {
            throw refusal("uses an array inside the loop");
        }
        throw refusal("does more than fold inside the loop");
    }

    private Term cast(Term object, String type) {
        if (object == Role.VALUE) {
            takeValuesAs(type);
        } else {
            mayFail();
        }
        return object;
    }

    private void takeValuesAs(String type) {
        if (findings.valueClass != null && !findings.valueClass.equals(type)) {
            throw refusal("takes the values for objects of two classes");
        }
        findings.valueClass = type;
    }

    private Term field(FieldInsnNode access, List<Term> operands, int size) {
        if (access.getOpcode() == Opcodes.GETSTATIC) {
            // An initialiser that only a second value sets off would show that there was one.
            hazard(
                    access.name.equals(FlatMethod.INITIALISER)
                            ? "may run the static initialiser of " + ClassFiles.simpleName(access.owner)
                                    + " inside the loop"
                            : "reads the static field " + access.name + " inside the loop");
            return new Unknown(flow.reducer().field(access), size);
        } else if (access.getOpcode() == Opcodes.PUTSTATIC) {
            throw refusal("writes the static field " + access.name + " inside the loop");
        } else if (operands.get(0) != Role.THIS) {
            throw unknownUse(operands, "uses the field " + access.name + " of another object");
        }
        Member member = new Member(flow.reducer().field(access));
        if (access.getOpcode() == Opcodes.PUTFIELD) {
            trace.set(member, operands.get(1));
        }
        return trace.get(member);
    }

    private Term call(MethodInsnNode call, List<Term> operands, int size) {
        if (FactInterpreter.calls(call, "iterator") && operands.get(0) == Role.ITERABLE) {
            return Role.ITERATOR;
        } else if (flow.callsIterator(trace.at, "hasNext")) {
            // The walk ends at the first poll after a value was taken, and every group has a value.
            return Constant.ONE;
        } else if (flow.callsIterator(trace.at, "next")) {
            if (trace.tookValue) {
                throw refusal("takes a further value without asking whether there is one");
            }
            trace.tookValue = true;
            return Role.VALUE;
        } else if (Boxed.boxes(call)) {
            return new Boxed(call.owner, operands.get(0));
        } else if (Boxed.unboxes(call)) {
            return unbox(operands.get(0), call.owner);
        }
        Term result = NUMBER_CLASSES.contains(call.owner)
                ? arithmetic(call, operands, size)
                : Writables.number(call.owner).isPresent() ? writable(call, operands, size) : null;
        if (result != null) {
            return result;
        } else if (Escapes.isOutput(call)) {
            throw refusal("writes output before the last value is read");
        } else if (call.name.endsWith("Counter") && call.owner.startsWith("org/apache/hadoop/")) {
            throw refusal("updates a counter inside the loop");
        } else if (call.name.endsWith("Exact")) {
            throw refusal("calls " + Escapes.describe(call) + ", whose overflow depends on the order of the values");
        }
        throw unknownUse(operands, "calls " + Escapes.describe(call));
    }

    private Term unbox(Term object, String box) {
        if (!(object instanceof Boxed)) {
            mayFail();
        }
        return Boxed.numberIn(object, box);
    }

    private @Nullable Term arithmetic(MethodInsnNode call, List<Term> operands, int size) {
        if (call.name.equals("compareTo") && call.desc.equals("(L" + call.owner + ";)I")) {
            return compare(unbox(operands.get(0), call.owner), unbox(operands.get(1), call.owner));
        }
        return switch (call.name) {
            case "min" -> new Operation(Operation.MIN, operands, size);
            case "max" -> new Operation(Operation.MAX, operands, size);
            case "compare" -> compare(operands.get(0), operands.get(1));
            case "sum" -> new Operation(Type.getReturnType(call.desc).getOpcode(Opcodes.IADD), operands, size);
            case "logicalAnd" -> new Operation(Opcodes.IAND, operands, size);
            case "logicalOr" -> new Operation(Opcodes.IOR, operands, size);
            case "logicalXor" -> new Operation(Opcodes.IXOR, operands, size);
            default -> null;
        };
    }

    private static Term compare(Term left, Term right) {
        return new Operation(Operation.COMPARE, List.of(left, right), 1);
    }

    private @Nullable Term writable(MethodInsnNode call, List<Term> operands, int size) {
        Term receiver = operands.get(0);
        if (call.name.equals("get")) {
            return numberIn(receiver, call.owner);
        } else if (call.name.equals("compareTo") && call.desc.equals("(L" + call.owner + ";)I")) {
            Term left = numberIn(receiver, call.owner);
            Term right = numberIn(operands.get(1), call.owner);
            return left == null || right == null ? null : compare(left, right);
        } else if ((call.name.equals("set") || call.name.equals("<init>")) && receiver instanceof Holder holder) {
            if (operands.size() == 2) {
                trace.set(content(holder), operands.get(1));
            }
            return new Unknown(call, size);
        }
        return null;
    }

    private @Nullable Term numberIn(Term object, String type) {
        if (object == Role.VALUE) {
            takeValuesAs(type);
            return new Element(numberSize(type));
        }
        return object instanceof Holder holder ? trace.get(content(holder)) : null;
    }

    private Content content(Holder holder) {
        mayFail();
        if (findings.holders.add(holder) && findings.holders.size() > 1) {
            hazard("uses a second Writable inside the loop, which may be the same object as the first");
        }
        return contentOf(holder);
    }

    static Content contentOf(Holder holder) {
        return new Content(holder, numberSize(holder.type()));
    }

    private static int numberSize(String writable) {
        return writable.endsWith("LongWritable") || writable.endsWith("DoubleWritable") ? 2 : 1;
    }

    /** An exception is no concern, unless the reducer catches it and so learns how far the loop got. */
    private void mayFail() {
        if (flow.isGuarded(trace.at)) {
            hazard("can throw an exception that the reducer catches, and so leave the loop early");
        }
    }

    private void hazard(String what) {
        if (findings.hazard == null) {
            findings.hazard = refusal(what);
        }
    }

    private Unproved unknownUse(List<Term> operands, String what) {
        String type = findings.valueClass;
        if (operands.contains(Role.KEY)) {
            return refusal("reads the key inside the loop");
        } else if (operands.contains(Role.VALUE)
                && type != null
                && Writables.number(type).isEmpty()) {
            return refusal("reads the values as " + ClassFiles.simpleName(type) + ", which is no standard number");
        }
        return refusal(what + " inside the loop");
    }

    private Unproved refusal(String what) {
        return flow.refusal(trace.at, what);
    }
}
