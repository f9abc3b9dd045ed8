package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one query. A value never passes through the parser. It takes the type that its place needs, where
 * that changes no number; a string is read as that type.
 */
final class Parameters {
    private static final String NUMBER = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?";

    private final Map<String, @Nullable Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Use> firstUses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final int positional;
    private final boolean required;

    /** Unless they are {@code required}, missing values are taken as null. */
    Parameters(SqlQuery query, boolean required) {
        this.required = required;
        this.positional = query.positional().size();
        values.putAll(query.named());
        for (int index = 0; index < positional; index++) {
            values.put(Integer.toString(index + 1), query.positional().get(index));
        }
    }

    /** One place of a parameter. It is a string until the call that it is an operand of expects something else. */
    final class Use extends ScalarOperator {
        private final String name;
        private final SqlParserPos position;
        private DataType expected = DataType.NULL;

        private Use(String name, SqlParserPos position) {
            super("parameter " + name, arguments -> Terms.TRUE);
            this.name = name;
            this.position = position;
        }

        void expect(DataType type) {
            expected = type;
        }

        private boolean isGiven() {
            return values.containsKey(name);
        }

        private DataType type() {
            return expected.equals(DataType.NULL) ? DataType.STRING : expected;
        }

        @Override
        Expr.Literal apply(List<Expr> arguments) {
            Object value = values.get(name);
            return value == null ? Terms.nullOf(type()) : Problem.locating(position, () -> fitted(value));
        }

        private Expr.Literal fitted(Object value) {
            boolean number = value instanceof String text
                    && expected.isNumeric()
                    && text.strip().matches(NUMBER);
            Expr.Literal own = number ? Literals.number(value.toString().strip()) : literal(value);
            if (expected.equals(DataType.NULL) || expected.isNested()) {
                return own;
            }
            boolean text = own.type().equals(DataType.STRING);
            if ((text || (own.type().isNumeric() && expected.isNumeric()))
                    && Expressions.tryCast(own, expected) instanceof Expr.Literal fitted
                    && fitted.value() != null
                    && (text || Expressions.tryCast(fitted, own.type()).equals(own))) {
                return fitted;
            }
            if (text) {
                throw new MillraceException(
                        ErrorCode.TYPE_MISMATCH,
                        "The parameter " + name + " is " + own + ", and its place needs a value of type " + expected
                                + ".");
            }
            return own;
        }
    }

    SqlNode node(String name, SqlParserPos position) {
        if (required && !values.containsKey(name)) {
            throw new Problem(
                    ErrorCode.INVALID_OPTION,
                    position,
                    isPositional(name)
                            ? "Parameter " + name
                                    + " has no value. Give one for each ?, or write :name and use --param."
                            : "The parameter :" + name + " has no value. Give it one with --param " + name + "=VALUE.");
        }
        Use use = new Use(name, position);
        firstUses.putIfAbsent(name, use);
        return use.createCall(position);
    }

    /** The value of a constant, or of a parameter whose place needs this type. One that is yet to be given is 1. */
    static Optional<Expr> expecting(DataType type, SqlNode node) {
        if (!(node instanceof SqlCall call && call.getOperator() instanceof Use use)) {
            return Constant.valueOf(node);
        }
        use.expect(type);
        return Optional.of(
                type.isNumeric() && !use.isGiven() ? Expressions.cast(Terms.integer(1), type) : use.apply(List.of()));
    }

    /** Refuses surplus values, which are a sign of values in the wrong places. */
    void checkCount(List<Lifted> lifted) {
        long wanted = names(lifted).filter(Parameters::isPositional).count();
        if (positional > wanted) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The query has " + wanted + " of ?, and " + positional + " values were given. Give one for each.");
        }
    }

    /** In the order of the text. Call it once the query is validated. */
    List<Field> fields(List<Lifted> lifted) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return names(lifted)
                .filter(seen::add)
                .map(name -> new Field(
                        name,
                        Optional.ofNullable(firstUses.get(name)).map(Use::type).orElse(DataType.STRING)))
                .toList();
    }

    private static Stream<String> names(List<Lifted> lifted) {
        return lifted.stream()
                .flatMap(each ->
                        each instanceof Lifted.Parameter parameter ? Stream.of(parameter.name()) : Stream.empty());
    }

    private static boolean isPositional(String name) {
        return Character.isDigit(name.charAt(0));
    }

    private static Expr.Literal literal(Object value) {
        if (value instanceof BigDecimal || value instanceof BigInteger) {
            return Literals.number(value + "BD");
        }
        if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
            return new Expr.Literal(((Number) value).longValue(), DataType.INT);
        }
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            Instant instant = Instant.from((java.time.temporal.TemporalAccessor) value);
            return new Expr.Literal(
                    LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC),
                    DataType.TIMESTAMP);
        }
        if (value instanceof LocalDateTime time) {
            return new Expr.Literal(time.truncatedTo(ChronoUnit.MICROS), DataType.TIMESTAMP_NTZ);
        }
        DataType type = Map.of(
                        Boolean.class,
                        DataType.BOOLEAN,
                        Long.class,
                        DataType.BIGINT,
                        Float.class,
                        DataType.FLOAT,
                        Double.class,
                        DataType.DOUBLE,
                        String.class,
                        DataType.STRING,
                        byte[].class,
                        DataType.BINARY,
                        LocalDate.class,
                        DataType.DATE)
                .get(value.getClass());
        if (type == null) {
            throw new MillraceException(
                    ErrorCode.TYPE_MISMATCH,
                    "A parameter cannot be a " + value.getClass().getName()
                            + ". Give a string, a number, a boolean, bytes, a LocalDate, a LocalDateTime or an Instant.");
        }
        return new Expr.Literal(value, type);
    }

    /** Tells the parameters among the operands of a call what it expects. Their values replace their {@code arguments}. */
    static void infer(ScalarOperator operator, List<SqlNode> operands, List<Expr> arguments) {
        List<Expr> untyped = new ArrayList<>(arguments);
        Map<Integer, Use> uses = new HashMap<>();
        for (int place = 0; place < operands.size(); place++) {
            if (operands.get(place) instanceof SqlCall call && call.getOperator() instanceof Use use) {
                uses.put(place, use);
                untyped.set(place, Terms.nullOf(DataType.NULL));
            }
        }
        uses.forEach((place, use) -> {
            use.expect(expectedAt(operator, untyped, place));
            arguments.set(place, use.apply(List.of()));
        });
    }

    /** What a bare NULL in that place is cast to. Where that folds away, what a string is cast to. */
    private static DataType expectedAt(ScalarOperator operator, List<Expr> arguments, int place) {
        try {
            if (operator.apply(arguments) instanceof Expr.Call call
                    && call.arguments().size() >= arguments.size()
                    && call.function().equals("case") == List.of("case", "if").contains(operator.getName())) {
                return call.arguments().get(place).type();
            }
            Expr text = new Expr.ColumnRef(-1, "?", DataType.STRING);
            List<Expr> probed = new ArrayList<>(arguments);
            probed.set(place, text);
            return castOf(text, operator.apply(probed)).orElse(DataType.NULL);
        } catch (MillraceException noSuchCall) {
            return DataType.NULL;
        }
    }

    private static Optional<DataType> castOf(Expr value, Expr within) {
        if (!(within instanceof Expr.Call call)) {
            return Optional.empty();
        }
        return call.function().equals("cast") && call.arguments().contains(value)
                ? Optional.of(call.type())
                : call.arguments().stream()
                        .flatMap(argument -> castOf(value, argument).stream())
                        .findFirst();
    }
}
