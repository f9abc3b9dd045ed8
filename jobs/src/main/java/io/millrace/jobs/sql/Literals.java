package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.SchemaText;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, strings and type names as Spark does. */
final class Literals {
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[01][0-7]{2}|.)|''|\"\"", Pattern.DOTALL);
    private static final Pattern DECIMAL_TYPE =
            Pattern.compile("(?:decimal|dec|numeric)(?:\\((\\d{1,9})(?:,(\\d{1,9}))?\\))?");
    private static final int DEFAULT_PRECISION = 10;

    private Literals() {}

    /** A number with an optional sign and an optional suffix for its type. */
    static Expr.Literal number(String text) {
        int end = text.length();
        while (Character.isLetter(text.charAt(end - 1))) {
            end--;
        }
        String digits = text.substring(0, end).toLowerCase(Locale.ROOT);
        String suffix = text.substring(end).toLowerCase(Locale.ROOT);
        try {
            return switch (suffix) {
                case "y" -> new Expr.Literal((long) Byte.parseByte(digits), DataType.TINYINT);
                case "s" -> new Expr.Literal((long) Short.parseShort(digits), DataType.SMALLINT);
                case "l" -> new Expr.Literal(Long.parseLong(digits), DataType.BIGINT);
                case "f" -> floating(Float.valueOf(digits), DataType.FLOAT);
                case "d" -> floating(Double.valueOf(digits), DataType.DOUBLE);
                case "bd" -> decimal(new BigDecimal(digits));
                default -> plainNumber(digits);
            };
        } catch (NumberFormatException e) {
            throw new MillraceException(
                    ErrorCode.SYNTAX_ERROR,
                    "The number " + text + " does not fit its type. A decimal has at most 38 digits; with an exponent,"
                            + " as in 1e40, a number is a double.",
                    e);
        }
    }

    private static Expr.Literal plainNumber(String digits) {
        if (digits.contains("e")) {
            return floating(Double.valueOf(digits), DataType.DOUBLE);
        }
        BigDecimal value = new BigDecimal(digits);
        int bits = value.unscaledValue().bitLength();
        if (digits.contains(".") || bits >= Long.SIZE) {
            return decimal(value);
        }
        return new Expr.Literal(value.longValue(), bits < Integer.SIZE ? DataType.INT : DataType.BIGINT);
    }

    private static Expr.Literal floating(Number value, DataType type) {
        if (Double.isInfinite(value.doubleValue())) {
            throw new NumberFormatException();
        }
        return new Expr.Literal(value, type);
    }

    private static Expr.Literal decimal(BigDecimal value) {
        int scale = Math.max(0, value.scale());
        long precision = Math.max(0, (long) value.precision() - value.scale()) + scale;
        if (precision > DataType.MAX_PRECISION) {
            throw new NumberFormatException();
        }
        return new Expr.Literal(value.setScale(scale), DataType.decimal((int) precision, scale));
    }

    /** A quoted string, a raw string ({@code r'..'}) or binary in hexadecimal ({@code x'..'}). */
    static Expr.Literal quoted(String text) {
        char first = Character.toLowerCase(text.charAt(0));
        String body = text.substring(Character.isLetter(first) ? 2 : 1, text.length() - 1);
        if (first == 'x') {
            if (!body.chars().allMatch(HexFormat::isHexDigit)) {
                throw new MillraceException(ErrorCode.SYNTAX_ERROR, text + " may hold only hexadecimal digits.");
            }
            return new Expr.Literal(
                    HexFormat.of().parseHex(body.length() % 2 == 0 ? body : "0" + body), DataType.BINARY);
        }
        return string(first == 'r' ? body : unescape(body, first));
    }

    static Expr.Literal string(String value) {
        return new Expr.Literal(value, DataType.STRING);
    }

    private static String unescape(String body, char quote) {
        return ESCAPE.matcher(body).replaceAll(match -> {
            String escaped = match.group(1);
            if (escaped == null) {
                return match.group().charAt(0) == quote ? String.valueOf(quote) : match.group();
            }
            return Matcher.quoteReplacement(escapedCharacter(escaped));
        });
    }

    private static String escapedCharacter(String escaped) {
        if (escaped.length() > 2) {
            return Character.toString(
                    Character.isDigit(escaped.charAt(0))
                            ? Integer.parseInt(escaped, 8)
                            : Integer.parseInt(escaped.substring(1), 16));
        }
        return switch (escaped) {
            case "0" -> "\0";
            case "b" -> "\b";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "Z" -> "\032";
            // LIKE needs to see these backslashes.
            case "%", "_" -> "\\" + escaped;
            default -> escaped;
        };
    }

    /** The type with this name, given in lower case and without spaces. */
    static DataType type(String name) {
        DataType plain = SchemaText.plainType(name);
        if (plain != null) {
            return plain;
        }
        return name.matches("string|varchar|(var)?char\\(\\d+\\)") ? DataType.STRING : decimalType(name);
    }

    private static DataType decimalType(String name) {
        Matcher matcher = DECIMAL_TYPE.matcher(name);
        if (matcher.matches()) {
            int precision = matcher.group(1) == null ? DEFAULT_PRECISION : Integer.parseInt(matcher.group(1));
            int scale = matcher.group(2) == null ? 0 : Integer.parseInt(matcher.group(2));
            if (precision >= 1 && precision <= DataType.MAX_PRECISION && scale <= precision) {
                return DataType.decimal(precision, scale);
            }
        }
        throw new MillraceException(
                ErrorCode.SYNTAX_ERROR,
                "There is no type \"" + name + "\". Use boolean, tinyint, smallint, int, bigint, float, double,"
                        + " decimal(p,s) of up to 38 digits, string, binary, date, timestamp or timestamp_ntz.");
    }
}
