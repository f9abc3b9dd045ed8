package io.millrace.columnar.expr;

import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.NestedColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;

/** {@code get_field}: one field of a struct. */
final class StructFields {
    private StructFields() {}

    static Expr resolve(Invocation call) {
        call.requireCount(2, 2);
        if (call.type(0).kind() != DataType.Kind.STRUCT) {
            throw call.mismatch("Only a struct has fields.");
        }
        if (!(call.get(1) instanceof Expr.Literal literal && literal.value() instanceof String name)) {
            throw call.mismatch("Give the field's name as a constant.");
        }
        Field field = call.type(0).children().get(find(call.get(0), name));
        return call.resolved(List.of(call.get(0), new Expr.Literal(field.name(), DataType.STRING)), field.type());
    }

    private static int find(Expr struct, String name) {
        List<String> names = struct.type().childNames();
        boolean exact = names.contains(name);
        int found = -1;
        for (int field = 0; field < names.size(); field++) {
            if (exact ? names.get(field).equals(name) : names.get(field).equalsIgnoreCase(name)) {
                if (found >= 0) {
                    throw new MillraceException(
                            ErrorCode.AMBIGUOUS_COLUMN,
                            struct + " has the fields \"" + names.get(found) + "\" and \"" + names.get(field)
                                    + "\". Spell the one that you mean exactly.");
                }
                found = field;
            }
        }
        if (found < 0) {
            throw new MillraceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    struct + " has no field \"" + name + "\". Its fields are " + String.join(", ", names) + ".");
        }
        return found;
    }

    static Column extract(Operands in) {
        NestedColumn structs = (NestedColumn) in.column(0);
        int[] present = Columns.presentRows(structs);
        if (present.length == 0) {
            return Columns.allNull(in.resultType(), in.size());
        }
        int field = in.type(0).childNames().indexOf(in.text(1).string(0));
        Column values = structs.children().get(field);
        if (present.length == in.size()) {
            return values;
        }
        int[] owned = new int[present.length];
        for (int i = 0; i < owned.length; i++) {
            owned[i] = structs.offsets()[present[i]];
        }
        Patchwork spread = new Patchwork(in.resultType(), in.size());
        spread.put(present, owned.length == values.size() ? values : values.gather(owned, 0, owned.length));
        return spread.build();
    }
}
