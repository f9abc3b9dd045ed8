package io.millrace.tuning;

import io.millrace.core.ByteSize;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a profile's setting accepts, besides {@code auto} and {@code stock}. */
sealed interface ValueType {
    /** The value in one spelling, or empty if the text is none. */
    Optional<String> parse(String text);

    /** As in "give ...". */
    String expected();

    /** Bytes, written with a unit. */
    record Size(long min, long max) implements ValueType {
        @Override
        public Optional<String> parse(String text) {
            try {
                long bytes = ByteSize.parse(text);
                return bytes >= min && bytes <= max ? Optional.of(ByteSize.exact(bytes)) : Optional.empty();
            } catch (IllegalArgumentException noSize) {
                return Optional.empty();
            }
        }

        @Override
        public String expected() {
            return "a size from " + ByteSize.exact(min) + " to " + ByteSize.exact(max);
        }
    }

    /** A whole number. */
    record Count(int min, int max) implements ValueType {
        @Override
        public Optional<String> parse(String text) {
            return Optional.of(text)
                    .filter(digits -> digits.matches("\\d{1,9}"))
                    .map(Integer::valueOf)
                    .filter(count -> count >= min && count <= max)
                    .map(String::valueOf);
        }

        @Override
        public String expected() {
            return "a whole number from " + min + " to " + max;
        }
    }

    /** A part of a whole, as {@code 0.9} or {@code 90%}. */
    record Share(double min, double max) implements ValueType {
        @Override
        public Optional<String> parse(String text) {
            if (!text.matches("(\\d+\\.?\\d*|\\.\\d+) ?%?")) {
                return Optional.empty();
            }
            double share = Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1);
            return share >= min && share <= max ? Optional.of(Double.toString(share)) : Optional.empty();
        }

        @Override
        public String expected() {
            return "a share from " + min + " to " + max;
        }
    }

    /** One of a few words. YAML's other spellings of {@code on} and {@code off} count as those. */
    record Word(List<String> words) implements ValueType {
        static Word of(String... words) {
            return new Word(List.of(words));
        }

        @Override
        public Optional<String> parse(String text) {
            String word = text.toLowerCase(Locale.ROOT);
            return Optional.of(
                            switch (word) {
                                case "true", "yes" -> "on";
                                case "false", "no" -> "off";
                                default -> word;
                            })
                    .filter(words::contains);
        }

        @Override
        public String expected() {
            return String.join(", ", words);
        }
    }

    /** A folder on the cluster's nodes. Hadoop puts it in a shell script unquoted. */
    record Folder() implements ValueType {
        @Override
        public Optional<String> parse(String text) {
            return Optional.of(text).filter(path -> path.matches("[\\w./+@-]*/[\\w./+@-]*"));
        }

        @Override
        public String expected() {
            return "a folder's path, of letters, digits and `./_+@-`";
        }
    }
}
