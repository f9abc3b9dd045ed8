package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Serializable;

/**
 * How fields are told apart.
 *
 * @param padded whether spaces after a delimiter belong to it
 */
record Dialect(String delimiter, boolean padded) implements Serializable {
    static final int MAX_DELIMITER_BYTES = 8;

    /** The delimiter that an option's value stands for. */
    static String delimiterOf(String option) {
        String delimiter = switch (option) {
            case "\\t", "tab" -> "\t";
            case "\\001", "\\x01", "\\u0001" -> "\1";
            default -> option;
        };
        if (delimiter.isEmpty()
                || delimiter.getBytes(UTF_8).length > MAX_DELIMITER_BYTES
                || delimiter.chars().anyMatch(letter -> "\"\r\n".indexOf(letter) >= 0)) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "\"" + option + "\" cannot be a delimiter. Give --delimiter one to " + MAX_DELIMITER_BYTES
                            + " bytes other than quotes and line ends, or \\t for a tab.");
        }
        return delimiter;
    }

    @Override
    public String toString() {
        return switch (delimiter) {
            case "\t" -> "tabs";
            case "\1" -> "\\001";
            default -> "\"" + delimiter + "\"";
        };
    }
}
