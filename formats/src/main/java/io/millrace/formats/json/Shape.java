package io.millrace.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.columnar.type.DataType;
import io.millrace.formats.text.InferredNumbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that has been seen at one place in the records, from which its type follows. */
final class Shape {
    /** An object with more keys than this, over all records, has data for keys and becomes a map. */
    static final int MAX_STRUCT_FIELDS = 1000;

    /** More digits after the point are the mark of printed doubles. */
    private static final int MAX_FIXED_SCALE = 14;

    /** One spelling of a key. */
    private record Member(Shape shape, Spellings spellings) {}

    /** Keys that differ only in case. They are one field, unless some object has two of them. */
    private static final class Spellings {
        private boolean areDistinct;
        private long lastObject = -1;
        private String lastKey = "";
    }

    private final Inference inference;
    private final boolean isRecord;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, Spellings> spellingsByFolded = new HashMap<>();
    private @Nullable Shape element;
    private @Nullable Shape mapValue;
    private long objects;
    private int forms;
    private int whole;
    private int scale;

    private boolean exceedsLong;
    private boolean exceedsDouble;

    Shape(Inference inference, boolean isRecord) {
        this.inference = inference;
        this.isRecord = isRecord;
    }

    /** Takes in the value that starts at the parser's token. */
    void add(JsonParser parser, JsonToken token) throws IOException {
        if ((forms & Forms.TEXT) != 0) {
            parser.skipChildren();
            return;
        }
        switch (token) {
            case START_OBJECT -> addObject(parser);
            case START_ARRAY -> {
                forms |= Forms.ARRAY;
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    element().add(parser, next);
                }
            }
            case VALUE_STRING ->
                forms |= Forms.ofString(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> addNumber(parser, token == JsonToken.VALUE_NUMBER_INT);
            case VALUE_TRUE, VALUE_FALSE -> forms |= Forms.BOOLEAN;
            default -> {}
        }
    }

    private void addNumber(JsonParser parser, boolean isInteger) throws IOException {
        Digits digits = inference.digits();
        if (!digits.measure(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())) {
            forms |= Forms.isDigit(parser.getText().charAt(parser.getTextLength() - 1))
                    ? Forms.TEXT
                    : Forms.BARE_NOT_FINITE;
            return;
        }
        forms |= isInteger ? Forms.INTEGER : Forms.FRACTION;
        whole = Math.max(whole, digits.whole);
        scale = Math.max(scale, digits.scale);

        exceedsDouble |= !digits.fitsDouble;
        exceedsLong |= digits.whole > DataType.MAX_LONG_PRECISION
                && parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER;
    }

    private void addObject(JsonParser parser) throws IOException {
        forms |= Forms.OBJECT;
        objects++;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            Member member = member(key);
            if (member == null) {
                requireNonNull(mapValue).add(parser, parser.nextToken());
                continue;
            }
            Spellings spellings = member.spellings();
            spellings.areDistinct |= spellings.lastObject == objects && !spellings.lastKey.equals(key);
            spellings.lastObject = objects;
            spellings.lastKey = key;
            member.shape().add(parser, parser.nextToken());
        }
    }

    /** Null once this is a map. */
    private @Nullable Member member(String key) {
        Member member = members.get(key);
        if (member != null || mapValue != null) {
            return member;
        }
        if (!isRecord && members.size() == MAX_STRUCT_FIELDS) {
            becomeMap();
            return null;
        }
        inference.countKey(isRecord);
        member = new Member(
                new Shape(inference, false), spellingsByFolded.computeIfAbsent(fold(key), folded -> new Spellings()));
        members.put(key, member);
        return member;
    }

    static String fold(String key) {
        return key.toLowerCase(Locale.ROOT);
    }

    private Shape becomeMap() {
        if (mapValue == null) {
            mapValue = new Shape(inference, false);
            for (Member member : members.values()) {
                mapValue.add(member.shape());
            }
            members.clear();
            spellingsByFolded.clear();
        }
        return mapValue;
    }

    private Shape element() {
        if (element == null) {
            element = new Shape(inference, false);
        }
        return element;
    }

    void add(Shape other) {
        forms |= other.forms;
        whole = Math.max(whole, other.whole);
        scale = Math.max(scale, other.scale);

        exceedsLong |= other.exceedsLong;
        exceedsDouble |= other.exceedsDouble;
        if (other.element != null) {
            element().add(other.element);
        }
        if (other.mapValue != null) {
            becomeMap().add(other.mapValue);
        }
        other.members.forEach((key, theirs) -> {
            Member ours = member(key);
            if (ours == null) {
                becomeMap().add(theirs.shape());
            } else {
                ours.shape().add(theirs.shape());
                ours.spellings().areDistinct |= theirs.spellings().areDistinct;
            }
        });
    }

    /** Values that no one type holds become text, as they are spelled. */
    Slot toSlot() {
        if (forms == Forms.OBJECT) {
            return objectSlot();
        }
        if (forms == Forms.ARRAY) {
            return Slot.inferred(
                    DataType.Kind.LIST, List.of("element"), List.of(element().toSlot()));
        }
        if (isOnly(Forms.QUOTED_NOT_FINITE)) {
            // Nothing shows the type yet, so any other value is to prompt a closer look.
            return Slot.inferred(DataType.STRING, forms);
        }
        if (isOnly(Forms.NUMBER | Forms.QUOTED_NOT_FINITE)) {
            return numberSlot();
        }
        return switch (forms) {
            case Forms.BOOLEAN -> Slot.inferred(DataType.BOOLEAN, forms);
            case Forms.DATE -> Slot.inferred(DataType.DATE, forms);
            case Forms.ZONED_TIME -> Slot.inferred(DataType.TIMESTAMP, forms);
            case Forms.LOCAL_TIME, Forms.LOCAL_TIME | Forms.DATE ->
                Slot.inferred(DataType.TIMESTAMP_NTZ, Forms.LOCAL_TIME | Forms.DATE);
            default -> Slot.inferred(DataType.STRING, Forms.ANY);
        };
    }

    private boolean isOnly(int allowed) {
        return (forms & ~allowed) == 0;
    }

    private Slot numberSlot() {
        if (forms == Forms.INTEGER && !exceedsLong) {
            return Slot.inferred(DataType.BIGINT, Forms.INTEGER);
        }
        int finite = Forms.INTEGER | Forms.FRACTION;
        boolean fitsDecimal = isOnly(finite) && whole + scale <= DataType.MAX_PRECISION;
        if (forms != Forms.INTEGER && !exceedsDouble && (scale > MAX_FIXED_SCALE || !fitsDecimal)) {
            return Slot.inferred(DataType.DOUBLE, Forms.NUMBER | Forms.QUOTED_NOT_FINITE);
        }
        if (!fitsDecimal) {
            return Slot.inferred(DataType.STRING, Forms.ANY);
        }

        return Slot.inferred(InferredNumbers.decimal(whole, scale), finite);
    }

    private Slot objectSlot() {
        if (mapValue != null) {
            Slot key = Slot.inferred(DataType.STRING, Forms.ANY);
            return Slot.inferred(DataType.Kind.MAP, List.of("key", "value"), List.of(key, mapValue.toSlot()));
        }
        if (members.isEmpty()) {
            return Slot.inferred(DataType.STRING, Forms.EMPTY_OBJECT);
        }
        List<String> names = new ArrayList<>();
        List<Shape> shapes = new ArrayList<>();
        Map<Spellings, Shape> firstSpelled = new HashMap<>();
        members.forEach((key, member) -> {
            Shape first = member.spellings().areDistinct
                    ? null
                    : firstSpelled.putIfAbsent(member.spellings(), member.shape());
            if (first == null) {
                names.add(key);
                shapes.add(member.shape());
            } else {
                first.add(member.shape());
            }
        });
        return Slot.inferred(
                DataType.Kind.STRUCT, names, shapes.stream().map(Shape::toSlot).toList());
    }
}
