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
     * timestamp, {@code number} any numeric type, and {@code same} the type that these were given. {@code moment} is a
     * string, date or timestamp. It is text because a table of objects would take a cold JVM far longer to build.
     */
    private static final String TABLE = """
            negate number same
            like string string string? boolean
            ilike string string string? boolean
            length,len,char_length,character_length bytes int
            octet_length bytes int
            upper,ucase string string
            lower,lcase string string
            initcap string string
            trim string string? string
            ltrim string string? string
            rtrim string string? string
            btrim string string? string
            substring,substr bytes int int? same
            left bytes int same
            right string int string
            concat bytes* same
            concat_ws string string* string
            replace string string string? string
            instr string string int
            locate,position string string int? int
            startswith string string boolean
            endswith string string boolean
            contains string string boolean
            lpad bytes int bytes? same
            rpad bytes int bytes? same
            repeat string int string
            reverse string string
            split_part string string int string
            hex bytes string
            md5 binary string
            rlike,regexp_like,regexp string string boolean
            regexp_extract string string int? string
            regexp_replace string string string int? string
            year date int
            quarter date int
            month date int
            day,dayofmonth date int
            dayofweek date int
            dayofyear date int
            weekofyear date int
            hour instant int
            minute instant int
            second instant int
            date_add date days date
            date_sub date days date
            datediff date date int
            add_months date int date
            last_day date date
            make_date int int int date
            trunc date string date
            date_trunc string timestamp timestamp
            timestampadd string bigint instant same
            timestampdiff string timestamp timestamp bigint
            date_format timestamp string string
            from_unixtime bigint string? string
            to_date moment string? date
            to_timestamp moment string? timestamp
            unix_timestamp moment string? bigint
            abs number same
            round number int? same
            bround number int? same
            floor number same
            ceil,ceiling number same
            sign,signum double double
            sqrt double double
            cbrt double double
            exp double double
            ln double double
            log double double? double
            log10 double double
            log2 double double
            pow,power double double double
            sin double double
            cos double double
            tan double double
            asin double double
            acos double double
            atan double double
            atan2 double double double
            pi double
            isnan double boolean
            single_row bigint boolean
            """;

    private static final List<String> OUTSIDE_THE_TABLE = List.of(
            "coalesce", "nvl", "ifnull", "nullif", "if", "greatest", "least", "mod", "pmod", "get_field", "to_json");
    private static final Map<String, Signature> BY_NAME = parseTable();

    private record Signature(String name, List<String> parameters, String result) {}

    private Signatures() {}

    static Set<String> names() {
        Set<String> names = new TreeSet<>(BY_NAME.keySet());
        names.addAll(OUTSIDE_THE_TABLE);
        names.remove("negate");
        names.remove("like");
        names.remove("single_row");
        names.addAll(Shorthands.names());
        return Collections.unmodifiableSet(names);
    }

    static Expr resolve(Invocation call) {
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
        if (signature.name().equals("hex") && call.type(0).isNumeric()) {
            return call.resolved(Invocation.castAll(call.arguments(), DataType.BIGINT), DataType.STRING);
        }
        if (signature.name().equals("to_timestamp") && call.size() == 1) {
            return Expressions.cast(call.get(0), DataType.TIMESTAMP);
        }
        List<Expr> coerced = new ArrayList<>();
        DataType same = null;
        for (int i = 0; i < call.size(); i++) {
            String parameter = parameter(parameters, i);
            DataType type = parameter.equals("bytes") ? bytesType(parameters, call) : target(parameter, call.type(i));
            if (type == null || call.type(i).isNested()) {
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
        Invocation resolved = new Invocation(signature.name(), coerced);
        return switch (signature.name()) {
            case "round", "bround", "floor", "ceil" -> Rounding.resolve(resolved);
            case "to_date", "to_timestamp", "unix_timestamp" -> DatePatterns.resolve(resolved, result);
            default -> resolved.resolved(coerced, result);
        };
    }

    private static String parameter(List<String> parameters, int argument) {
        return parameters
                .get(Math.min(argument, parameters.size() - 1))
                .replace("?", "")
                .replace("*", "");
    }

    /** A function works on binary only if every argument that may be binary is. */
    private static DataType bytesType(List<String> parameters, Invocation call) {
        for (int i = 0; i < call.size(); i++) {
            if (parameter(parameters, i).equals("bytes") && call.type(i).kind() != Kind.BINARY) {
                return DataType.STRING;
            }
        }
        return DataType.BINARY;
    }

    /** The type to which an argument is cast, or null if the parameter does not accept it. */
    private static @Nullable DataType target(String parameter, DataType given) {
        boolean untyped = given.kind() == Kind.NULL || given.kind() == Kind.STRING;

        return switch (parameter) {
            case "string" -> DataType.STRING;
            case "moment" -> given.isTemporal() ? given : DataType.STRING;
            case "binary" -> untyped || given.kind() == Kind.BINARY ? DataType.BINARY : null;
            case "number" -> given.isNumeric() ? given : untyped ? DataType.DOUBLE : null;
            case "days" -> untyped || (given.isIntegral() && given.kind() != Kind.BIGINT) ? DataType.INT : null;
            case "instant" ->
                given.isTimestamp() ? given : untyped || given.kind() == Kind.DATE ? DataType.TIMESTAMP : null;
            case "date", "timestamp" -> untyped || given.isTemporal() ? named(parameter) : null;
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
