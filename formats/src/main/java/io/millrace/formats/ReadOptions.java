package io.millrace.formats;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the user says about an input, in place of what would be inferred from it. Keys are named as on the command line,
 * without the dashes.
 *
 * @param scansBounds whether the driver reads text to find where splits start, because a guess was wrong
 * @param infersFromAll whether types are inferred from every record, because a later one did not fit
 * @param skipsBadRecords whether some malformed records are allowed, so that sampling and inference pass over them
 */
public record ReadOptions(
        Map<String, String> values, boolean scansBounds, boolean infersFromAll, boolean skipsBadRecords)
        implements Serializable {
    public static final ReadOptions INFERRED = new ReadOptions(Map.of(), false, false, false);

    private static final List<String> KEYS = List.of(
            "input-format",
            "delimiter",
            "no-header",
            "schema",
            "null",
            "encoding",
            "date-format",
            "decimal-mark",
            "skip-lines",
            "require-success",
            "version",
            "timestamp");

    private static final List<String> DELTA_KEYS = List.of("version", "timestamp");

    public ReadOptions {
        values = withHeaderNegated(values);
        for (String key : values.keySet()) {
            if (!KEYS.contains(key)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "There is no read option \"" + key + "\". Use one of " + String.join(", ", KEYS) + ".");
            }
        }
        values = Map.copyOf(values);
    }

    /** {@code header} is the opposite of {@code no-header}, as on the command line. */
    private static Map<String, String> withHeaderNegated(Map<String, String> values) {
        Map<String, String> result = new HashMap<>(values);
        String header = result.remove("header");
        if (header != null) {
            result.put("no-header", Boolean.toString(!parseFlag("header", header)));
        }
        return result;
    }

    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** An option that is true or false, or absent. */
    public Optional<Boolean> flag(String key) {
        return get(key).map(value -> parseFlag(key, value));
    }

    private static boolean parseFlag(String key, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default ->
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "The read option " + key + " is \"" + value + "\". Give true or false.");
        };
    }

    /** The first of these options that means nothing for a format. */
    Optional<String> misfit(FileFormat format) {
        List<String> fitting = switch (format) {
            case PARQUET, ARROW -> List.of();
            case CSV -> KEYS.stream().filter(key -> !DELTA_KEYS.contains(key)).toList();
            case DELTA -> DELTA_KEYS;
            case JSONL -> List.of("schema", "encoding");
            case TEXT -> List.of("encoding");
        };
        return KEYS.stream()
                .filter(key -> values.containsKey(key) && !fitting.contains(key))
                .filter(key -> !key.equals("input-format") && !key.equals("require-success"))
                .findFirst();
    }

    /** These options, with the given ones added or replaced. */
    public ReadOptions with(Map<String, String> more) {
        Map<String, String> merged = new HashMap<>(values);
        merged.putAll(more);
        return new ReadOptions(merged, scansBounds, infersFromAll, skipsBadRecords);
    }
}
