package io.millrace.formats.write;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Map;

/**
 * The output options of CSV.
 *
 * @param forExcel whether the file is meant for a spreadsheet: a byte-order mark, CRLF, and no formulas
 */
record CsvDialect(char delimiter, boolean hasHeader, String nullText, boolean forExcel) {
    static final String DELIMITER = "delimiter";

    private static final List<String> KEYS = List.of(DELIMITER, "header", "null", "dialect");

    static CsvDialect of(Map<String, String> options) {
        for (String key : options.keySet()) {
            if (!KEYS.contains(key)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "CSV has no output option \"" + key + "\". Use one of " + String.join(", ", KEYS) + ".");
            }
        }
        char delimiter = delimiter(options.getOrDefault(DELIMITER, ","));
        String nullText = options.getOrDefault("null", "");
        for (char special : new char[] {delimiter, '"', '\r', '\n'}) {
            if (nullText.indexOf(special) >= 0) {
                throw invalid("null", nullText, "text without the delimiter, quotes or line breaks");
            }
        }
        return new CsvDialect(
                delimiter,
                !isChanged(options, "header", "true", "false"),
                nullText,
                isChanged(options, "dialect", "standard", "excel"));
    }

    private static char delimiter(String value) {
        String text = value.equals("\\t") || value.equalsIgnoreCase("tab") ? "\t" : value;
        if (text.length() != 1 || text.charAt(0) > 127 || "\"\r\n".contains(text)) {
            throw invalid(DELIMITER, value, "one ASCII character other than a quote or a line break, or the word tab");
        }
        return text.charAt(0);
    }

    private static boolean isChanged(Map<String, String> options, String key, String usual, String other) {
        String value = options.getOrDefault(key, usual);
        if (!value.equalsIgnoreCase(usual) && !value.equalsIgnoreCase(other)) {
            throw invalid(key, value, usual + " or " + other);
        }
        return value.equalsIgnoreCase(other);
    }

    private static MillraceException invalid(String key, String value, String wanted) {
        return new MillraceException(
                ErrorCode.INVALID_OPTION, "The output option " + key + " is \"" + value + "\". Give " + wanted + ".");
    }
}
