package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadOptions;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a table's values before any is read.
 *
 * @param decimalMarks the marks that its numbers may have: a point, a comma or both
 * @param prefersPoint whether 1.234 is a fraction unless something shows otherwise, which is not so between semicolons
 */
record Spellings(@Nullable String nullMark, @Nullable String datePattern, String decimalMarks, boolean prefersPoint)
        implements Serializable {

    static Spellings of(ReadOptions options, Set<String> delimiters) {
        Optional<String> mark = options.get("decimal-mark");
        if (mark.isPresent() && !List.of(".", ",").contains(mark.get())) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "The decimal mark is \"" + mark.get() + "\". Give --decimal-mark . or , instead.");
        }
        return new Spellings(
                options.get("null").orElse(null),
                options.get("date-format").orElse(null),
                mark.orElse(delimiters.equals(Set.of(",")) ? "." : ".,"),
                !delimiters.contains(";"));
    }

    byte @Nullable [] nullBytes() {
        return nullMark == null ? null : nullMark.getBytes(UTF_8);
    }
}
