package io.millrace.formats.arrow;

import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Stores a column of integers, decimals, dates or timestamps as the narrowest integers that hold its values. Such a
 * column has an Arrow extension type, whose metadata gives the true type.
 */
public final class NarrowNumbers {
    private static final String NAME_KEY = "ARROW:extension:name";
    private static final String METADATA_KEY = "ARROW:extension:metadata";
    static final String NAME = "millrace.narrow";
    private static final List<DataType> INTEGERS =
            List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT);

    private NarrowNumbers() {}

    /** The type that a field with this metadata stands for, if it is narrowed. */
    public static Optional<DataType> trueType(Map<String, String> metadata) {
        String type = metadata.get(METADATA_KEY);
        if (type == null || !NAME.equals(metadata.get(NAME_KEY))) {
            return Optional.empty();
        }
        String[] words = type.split(" ", -1);
        return Optional.of(new DataType(
                DataType.Kind.valueOf(words[0]), Integer.parseInt(words[1]), Integer.parseInt(words[2]), List.of()));
    }

    /** Such a field's integers must not pass for its values. */
    static boolean isNarrowed(org.apache.arrow.flatbuf.Field field) {
        return IntStream.range(0, field.customMetadataLength())
                .mapToObj(field::customMetadata)
                .anyMatch(entry -> NAME_KEY.equals(entry.key()) && NAME.equals(entry.value()));
    }

    static List<Map.Entry<String, String>> metadata(DataType trueType) {
        return List.of(
                Map.entry(NAME_KEY, NAME),
                Map.entry(METADATA_KEY, trueType.kind() + " " + trueType.precision() + " " + trueType.scale()));
    }

    /** How the columns are stored before any value is known. */
    static Schema narrowest(Schema plain) {
        return new Schema(plain.fields().stream()
                .map(field -> canNarrow(field.type()) ? new Field(field.name(), DataType.TINYINT) : field)
                .toList());
    }

    private static boolean canNarrow(DataType type) {
        return type.isIntegral() || type.isDecimal() || type.isTemporal();
    }

    /** Widens the stored columns that cannot hold these rows. */
    static Schema fitting(Schema stored, Schema plain, List<Batch> batches) {
        List<Field> fields = new ArrayList<>(stored.fields());
        for (int column = 0; column < fields.size(); column++) {
            Field own = plain.field(column);
            DataType type = fields.get(column).type();
            if (!type.equals(own.type())) {
                int width = widthNeeded(batches, column);
                if (width >= SchemaEncoder.width(own.type())) {
                    fields.set(column, own);
                } else if (width > SchemaEncoder.width(type)) {
                    fields.set(column, new Field(own.name(), INTEGERS.get(Integer.numberOfTrailingZeros(width))));
                }
            }
        }
        return new Schema(fields);
    }

    /** In bytes, a power of two. What lies under a null counts too, which costs room at worst. */
    private static int widthNeeded(List<Batch> batches, int column) {
        long magnitudes = 0;
        for (Batch batch : batches) {
            if (!(batch.column(column) instanceof LongColumn numbers)) {
                return 2 * Long.BYTES;
            }
            magnitudes |= magnitudes(numbers.values(), numbers.size());
        }
        int bitsWithSign = Long.SIZE + 1 - Long.numberOfLeadingZeros(magnitudes);
        return Math.max(1, 2 * Integer.highestOneBit(bitsWithSign - 1) / Byte.SIZE);
    }

    private static long magnitudes(long[] values, int size) {
        long bits = 0;
        for (int row = 0; row < size; row++) {
            bits |= values[row] ^ (values[row] >> 63);
        }
        return bits;
    }
}
