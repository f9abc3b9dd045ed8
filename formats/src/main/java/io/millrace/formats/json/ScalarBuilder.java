package io.millrace.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.Column;
import io.millrace.columnar.batch.Columns;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.expr.Projection;
import io.millrace.columnar.type.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Collects values as text, refusing those that a cast would change, and casts the column as a whole. */
final class ScalarBuilder extends ValueBuilder {
    private static final int SLACK = 16;
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

    private final DataType type;
    private final Projection cast;
    private final Digits digits = new Digits();
    private final boolean checksDigits;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private byte[] bytes = new byte[SLACK];

    ScalarBuilder(RowParser owner, Slot slot, String path) {
        super(owner, slot, path);
        type = slot.type();
        Expr text = new Expr.ColumnRef(0, path, DataType.STRING);
        cast = new Projection(List.of(Expressions.tryCast(text, type)));
        checksDigits = type.isDecimal() || (type.isFloating() && slot.isInferred());
    }

    @Override
    void add(JsonParser parser, JsonToken token) throws IOException {
        if (token.isStructStart()) {
            addJson(parser, token);
            return;
        }
        char[] text = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int length = parser.getTextLength();
        if (slot.forms() != Forms.ANY && !fits(token, text, from, length)) {
            throw misfit(parser, token);
        }
        if (type.kind() == DataType.Kind.BINARY) {
            addBytes(ByteBuffer.wrap(base64(parser, token)));
        } else {
            addText(text, from, length);
        }
    }

    private boolean fits(JsonToken token, char[] text, int from, int length) {
        int form = switch (token) {
            case VALUE_NUMBER_INT -> Forms.INTEGER;
            case VALUE_NUMBER_FLOAT -> Forms.FRACTION;
            case VALUE_STRING -> slot.isInferred() ? Forms.ofString(text, from, length) : Forms.TEXT;
            default -> Forms.BOOLEAN;
        };
        if ((slot.forms() & form) == 0) {
            return false;
        }
        if (!checksDigits) {
            return true;
        }
        if (!digits.measure(text, from, length)) {
            return !type.isDecimal() && !Forms.isDigit(text[from + length - 1]);
        }
        return type.isDecimal() ? digits.neededScale <= type.scale() : digits.fitsDouble;
    }

    private byte[] base64(JsonParser parser, JsonToken token) throws IOException {
        try {
            return Base64.getDecoder().decode(parser.getText());
        } catch (IllegalArgumentException notBase64) {
            throw misfit(parser, token);
        }
    }

    /** A string column keeps an object or array as it is spelled. */
    private void addJson(JsonParser parser, JsonToken token) throws IOException {
        if (slot.forms() == Forms.ANY) {
            addBytes(owner.records().skipNested(parser));
        } else if (slot.forms() == Forms.EMPTY_OBJECT && parser.nextToken() == JsonToken.END_OBJECT) {
            addBytes(ByteBuffer.wrap(new byte[] {'{', '}'}));
        } else {
            throw misfit(parser, token);
        }
    }

    private void addBytes(ByteBuffer value) {
        int at = offsets[size];
        int length = value.remaining();
        value.get(reserve(length), at, length);
        endRow(at + length);
    }

    private void addText(char[] text, int from, int length) {
        int at = offsets[size];
        byte[] target = reserve(length);
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= text[from + i];
            target[at + i] = (byte) text[from + i];
        }
        endRow(bits < 0x80 ? at + length : encode(text, from, length));
    }

    private int encode(char[] text, int from, int length) {
        ByteBuffer target = ByteBuffer.wrap(reserve((long) MAX_UTF8_BYTES_PER_CHAR * length))
                .position(offsets[size]);
        if (encoder.reset()
                .encode(CharBuffer.wrap(text, from, length), target, true)
                .isError()) {
            throw Misfit.ofLine("key \"" + path + "\" holds half of a surrogate pair, which is no character");
        }
        return target.position();
    }

    private byte[] reserve(long count) {
        long needed = offsets[size] + count + SLACK;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Columns.checkLength(Math.max(needed, 2L * bytes.length)));
        }
        return bytes;
    }

    @Override
    Column build(Misfits misfits) {
        BytesColumn text = new BytesColumn(size, bytes, offsets, nulls());
        int used = offsets[size];
        startAfresh();
        if (type.isBytes()) {
            bytes = new byte[used + used / 16 + SLACK];
            return text;
        }
        Column values = cast.apply(new Batch(text.size(), List.of(text))).column(0);
        for (int row = 0; values.nulls() != null && row < text.size(); row++) {
            if (values.isNull(row) && !text.isNull(row)) {
                misfits.found(row, Misfit.ofValue(slot, path, "\"" + Values.get(DataType.STRING, text, row) + "\""));
            }
        }
        return values;
    }
}
