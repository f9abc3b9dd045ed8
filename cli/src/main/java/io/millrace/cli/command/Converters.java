package io.millrace.cli.command;

import io.millrace.core.ByteSize;
import io.millrace.formats.FileCodec;
import io.millrace.formats.FileFormat;
import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.JoinStrategy;
import io.millrace.skewjoin.JoinType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, with errors that say what was expected. */
final class Converters {
    private static final Pattern OPTION = Pattern.compile("-o|--[a-z][a-z-]*(=.*)?");
    private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,6}) ?([smhd])");

    private Converters() {}

    static void register(CommandLine parser) {
        parser.registerConverter(String.class, Converters::text)
                .registerConverter(Path.class, Converters::path)
                .registerConverter(Duration.class, Converters::duration)
                .registerConverter(Integer.class, Converters::positive);
        registerChoice(parser, JoinType.class);
        registerChoice(parser, JoinStrategy.class);
        registerChoice(parser, OutputMode.class);
        registerChoice(parser, FileCodec.class);
        registerChoice(parser, FileFormat.class);
        registerChoice(parser, ProfileCommand.Show.Form.class);
    }

    private static String text(String value) {
        if (OPTION.matcher(value).matches()) {
            throw new TypeConversionException("expected a value, but found the option " + value);
        }
        return value;
    }

    private static Path path(String value) {
        try {
            return new Path(text(value));
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException("\"" + value + "\" is not a Hadoop path");
        }
    }

    private static Duration duration(String value) {
        Matcher parts = DURATION.matcher(value);
        if (!parts.matches()) {
            throw new TypeConversionException("\"" + value + "\" is not a time such as 90s, 30m, 24h or 7d");
        }
        return Duration.parse((parts.group(2).equalsIgnoreCase("d") ? "P" : "PT") + parts.group(1) + parts.group(2));
    }

    private static Integer positive(String value) {
        if (!value.matches("0*[1-9][0-9]{0,8}")) {
            throw new TypeConversionException("\"" + value + "\" is not a whole number from 1 to 999999999");
        }
        return Integer.valueOf(value);
    }

    private static <E extends Enum<E>> void registerChoice(CommandLine parser, Class<E> type) {
        parser.registerConverter(type, value -> {
            List<String> names = new ArrayList<>();
            for (E choice : type.getEnumConstants()) {
                if (choice.name().equalsIgnoreCase(value)) {
                    return choice;
                }
                names.add(choice.name().toLowerCase(Locale.ROOT));
            }
            throw new TypeConversionException("\"" + value + "\" is not one of: " + String.join(", ", names));
        });
    }

    /** A number of bytes, such as {@code 64k}. */
    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String value) {
            try {
                return ByteSize.parse(value);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
