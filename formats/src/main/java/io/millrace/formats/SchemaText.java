package io.millrace.formats;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Schemas as users write them: {@code a bigint, b decimal(9,2), c array<struct<x: int>>}. */
public final class SchemaText {
    private static final int MAX_DEPTH = 100;
    private static final int EXCERPT_LENGTH = 30;
    private static final String PUNCTUATION = ",:<>()`\"";

    private final String text;
    private int at;

    private SchemaText(String text) {
        this.text = text;
    }

    /**
     * Reads a list of names and types, or with {@code @FILE} the list in a local file. A name may be quoted with
     * backticks or double quotes.
     *
     * @throws MillraceException {@code INVALID_OPTION}
     */
    public static Schema parse(String text) {
        SchemaText parser = new SchemaText(text.startsWith("@") ? read(text.substring(1)) : text);
        List<Field> fields = parser.fields(0);
        if (parser.skipSpace()) {
            throw parser.problem("a comma is expected");
        }
        return new Schema(fields);
    }

    /** The text that {@link #parse} reads as this schema, one column a line. */
    public static String lines(Schema schema) {
        return schema.fields().stream()
                .map(field -> format(List.of(field)))
                .collect(Collectors.joining(",\n", "", "\n"));
    }

    /** The type of this lower-case name, if it takes no parameters and a cast may name it too. */
    public static @Nullable DataType plainType(String name) {
        return switch (name) {
            case "boolean" -> DataType.BOOLEAN;
            case "tinyint", "byte" -> DataType.TINYINT;
            case "smallint", "short" -> DataType.SMALLINT;
            case "int", "integer" -> DataType.INT;
            case "bigint", "long" -> DataType.BIGINT;
            case "float", "real" -> DataType.FLOAT;
            case "double" -> DataType.DOUBLE;
            case "binary" -> DataType.BINARY;
            case "date" -> DataType.DATE;
            case "timestamp", "timestamp_ltz" -> DataType.TIMESTAMP;
            case "timestamp_ntz" -> DataType.TIMESTAMP_NTZ;
            default -> null;
        };
    }

    static String format(List<Field> fields) {
        return fields.stream()
                .map(field -> quoted(field.name()) + " " + format(field.type()))
                .collect(Collectors.joining(", "));
    }

    private static String quoted(String name) {
        return name.matches("\\w+") ? name : "`" + name.replace("`", "``") + "`";
    }

    private static String format(DataType type) {
        return type.isNested() ? type.kind() + "<" + format(type.children()) + ">" : type.toString();
    }

    private static String read(String file) {
        try {
            return Files.readString(java.nio.file.Path.of(file)).replace("\uFEFF", "");
        } catch (IOException | InvalidPathException e) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Cannot read the schema file " + file + " (" + e.getClass().getSimpleName()
                            + "). Name a local file in UTF-8.",
                    e);
        }
    }

    private List<Field> fields(int depth) {
        List<Field> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        do {
            String name = name();
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw problem("\"" + name + "\" is named twice");
            }
            take(':');
            fields.add(new Field(name, type(depth)));
        } while (take(','));
        return fields;
    }

    private String name() {
        char quote = take('`') ? '`' : take('"') ? '"' : 0;
        if (quote == 0) {
            return word("a name");
        }
        StringBuilder name = new StringBuilder();
        while (true) {
            int end = text.indexOf(quote, at);
            if (end < 0) {
                throw problem("the quote is not closed");
            }
            name.append(text, at, end);
            at = end + 1;
            if (at == text.length() || text.charAt(at) != quote) {
                return name.toString();
            }
            name.append(quote);
            at++;
        }
    }

    private DataType type(int depth) {
        if (depth > MAX_DEPTH) {
            throw problem("types are nested more than " + MAX_DEPTH + " deep");
        }
        String word = word("a type");
        String name = word.toLowerCase(Locale.ROOT);
        DataType plain = plainType(name);
        if (plain != null) {
            return plain;
        }
        return switch (name) {
            case "null", "void" -> DataType.NULL;
            case "bool" -> DataType.BOOLEAN;
            case "decimal", "numeric", "dec" -> decimal();
            case "string", "text", "varchar", "char" -> string();
            case "array", "list" -> container(DataType.Kind.LIST, List.of("element"), depth + 1);
            case "map" -> container(DataType.Kind.MAP, List.of("key", "value"), depth + 1);
            case "struct" -> struct(depth + 1);
            default -> {
                at -= word.length();
                throw problem("there is no type \"" + word + "\" (a name with spaces needs `backticks`)");
            }
        };
    }

    private DataType decimal() {
        if (!take('(')) {
            throw problem("a decimal needs its digits, as in decimal(12,2)");
        }
        int precision = number();
        int scale = take(',') ? number() : 0;
        if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
            throw problem("a decimal has 1 to 38 digits, and no more than that after the point");
        }
        expect(')');
        return DataType.decimal(precision, scale);
    }

    /** A declared length neither cuts nor pads. */
    private DataType string() {
        if (take('(')) {
            number();
            expect(')');
        }
        return DataType.STRING;
    }

    /** Each child may be preceded by its fixed name, as a {@link DataType} prints it. */
    private DataType container(DataType.Kind kind, List<String> names, int depth) {
        expect('<');
        List<Field> children = new ArrayList<>();
        for (String name : names) {
            if (!children.isEmpty()) {
                expect(',');
            }
            int start = at;
            if (!name().equalsIgnoreCase(name)) {
                at = start;
            }
            children.add(new Field(name, type(depth)));
        }
        expect('>');
        return DataType.nested(kind, children);
    }

    private DataType struct(int depth) {
        expect('<');
        List<Field> fields = fields(depth);
        expect('>');
        return DataType.nested(DataType.Kind.STRUCT, fields);
    }

    private int number() {
        String digits = word("a number");
        if (!digits.matches("[0-9]{1,9}")) {
            at -= digits.length();
            throw problem("a number is expected");
        }
        return Integer.parseInt(digits);
    }

    private String word(String what) {
        skipSpace();
        int start = at;
        while (at < text.length()
                && !Character.isWhitespace(text.charAt(at))
                && PUNCTUATION.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        if (at == start) {
            throw problem(what + " is expected");
        }
        return text.substring(start, at);
    }

    private void expect(char mark) {
        if (!take(mark)) {
            throw problem("\"" + mark + "\" is expected");
        }
    }

    private boolean take(char mark) {
        boolean found = skipSpace() && text.charAt(at) == mark;
        at += found ? 1 : 0;
        return found;
    }

    /** Returns whether any text is left. */
    private boolean skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at < text.length();
    }

    private MillraceException problem(String what) {
        String place = skipSpace()
                ? "at \"" + text.substring(at, Math.min(text.length(), at + EXCERPT_LENGTH)) + "\""
                : "at its end";
        return new MillraceException(
                ErrorCode.INVALID_OPTION,
                "The schema is wrong " + place + ": " + what
                        + ". Write it like 'id bigint, price decimal(9,2), tags array<string>'.");
    }
}
