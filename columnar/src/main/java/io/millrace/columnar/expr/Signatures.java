package io.millrace.columnar.expr;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.DataType.Kind;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The parameters and result types of named functions. */
final class Signatures {
    /**
     * One line a signature: the name and its aliases, the parameters, and the result. A parameter ending in {@code ?}
     * is optional, one ending in {@code *} repeats. {@code bytes} is a string or binary, {@code instant} either kind of
     * timestamp, {@code number} any numeric type; {@code same} is the type that these were given. It is text because a
     * table of objects would take a cold JVM far longer to build.
     */
    private static final String TABLE = """
            negate number same
            like string string string? boolean
            date_add date days date
            date_sub date days date
            """;

    private static final List<String> CONDITIONALS_AND_OPERATORS =
            List.of("coalesce", "nvl", "ifnull", "nullif", "if", "greatest", "least", "mod", "pmod");
    private static final Map<String, Signature> BY_NAME = parseTable();

    private record Signature(String name, List<String> parameters, String result) {}

    private Signatures() {}

    static Set<String> names() {
        Set<String> names = new TreeSet<>(BY_NAME.keySet());
        names.addAll(CONDITIONALS_AND_OPERATORS);
        names.remove("negate");
        names.remove("like");
        return Collections.unmodifiableSet(names);
    }

    static Expr.Call resolve(Invocation call) {
        Signature signature = BY_NAME.get(call.function());
        if (signature == null) {
            throw new MillraceException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "There is no function \"" + call.function() + "\". See docs/expressions.md for the functions.");
        }
        List<String> parameters = signature.parameters();
        int required = (int) parameters.stream()
                .filter(each -> Character.isLetter(each.charAt(each.length() - 1)))
                .count();
        boolean repeats =
                !parameters.isEmpty() && parameters.get(parameters.size() - 1).endsWith("*");
        call.requireCount(required, repeats ? Integer.MAX_VALUE : parameters.size());
        List<Expr> coerced = new ArrayList<>();
        DataType same = null;
        for (int i = 0; i < call.size(); i++) {
            String parameter = parameters
                    .get(Math.min(i, parameters.size() - 1))
                    .replace("?", "")
                    .replace("*", "");
            DataType type = target(parameter, call, i);
            if (type == null) {
                throw call.mismatch("It takes (" + String.join(", ", parameters) + "): CAST " + call.get(i) + ".");
            }
            if (parameter.equals("bytes") || parameter.equals("instant") || parameter.equals("number")) {
                same = type;
            }
            coerced.add(Expressions.cast(call.get(i), type));
        }
        DataType result = signature.result().equals("same")
                ? Objects.requireNonNullElse(same, DataType.STRING)
                : named(signature.result());
        return new Expr.Call(signature.name(), coerced, result);
    }

    /** The type to which an argument is cast, or null if the parameter does not accept it. */
    private static @Nullable DataType target(String parameter, Invocation call, int argument) {
        DataType given = call.type(argument);
        boolean untyped = given.kind() == Kind.NULL || given.kind() == Kind.STRING;
        if (given.isNested()) {
            return null;
        }
        return switch (parameter) {
            case "string" -> DataType.STRING;
            case "bytes" -> given.kind() == Kind.BINARY ? DataType.BINARY : DataType.STRING;
            case "binary" -> untyped || given.kind() == Kind.BINARY ? DataType.BINARY : null;
            case "number" -> given.isNumeric() ? given : untyped ? DataType.DOUBLE : null;
            case "days" -> untyped || (given.isIntegral() && given.kind() != Kind.BIGINT) ? DataType.INT : null;
            case "instant" ->
                TypeRules.isTimestamp(given) ? given : untyped || given.kind() == Kind.DATE ? DataType.TIMESTAMP : null;
            case "date", "timestamp" -> untyped || TypeRules.isTemporal(given) ? named(parameter) : null;
            default -> untyped || given.isNumeric() ? named(parameter) : null;
        };
    }

    private static DataType named(String type) {
        return new DataType(Kind.valueOf(type.toUpperCase(Locale.ROOT)), 0, 0, List.of());
    }

    private static Map<String, Signature> parseTable() {
        Map<String, Signature> byName = new HashMap<>();
        for (String line : TABLE.strip().split("\n", -1)) {
            List<String> words = List.of(line.split(" ", -1));
            String[] names = words.get(0).split(",", -1);
            int last = words.size() - 1;
            for (String name : names) {
                byName.put(name, new Signature(names[0], words.subList(1, last), words.get(last)));
            }
        }
        return byName;
    }
}
