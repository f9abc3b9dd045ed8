package io.millrace.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.millrace.columnar.batch.NestedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Objects as structs, and records as rows. Keys match fields exactly, or else in another case. */
final class StructBuilder extends ValueBuilder {
    /** A field, which has no builder if it is not wanted. */
    private static final class Member {
        private final @Nullable ValueBuilder builder;
        private final SerializedString key;

        /** Half of a surrogate pair has no bytes to match. */
        private final boolean isSpellable;

        private String lastKey = "";

        /** The member that came after this one last time. Matching one key's bytes is far quicker than looking it up. */
        private @Nullable Member follower;

        Member(String key, @Nullable ValueBuilder builder) {
            this.key = new SerializedString(key);
            this.isSpellable = UTF_8.newEncoder().canEncode(key);
            this.builder = builder;
        }
    }

    private static final Member UNKNOWN = new Member("", null);

    private final Member beforeFirst = new Member("", null);
    private final List<ValueBuilder> builders = new ArrayList<>();
    private final Map<String, Member> byName = new HashMap<>();
    private final Map<String, Member> byFoldedName = new HashMap<>();

    /** Where only some fields are wanted, a key that inference missed cannot be one of them. */
    private final boolean refusesUnknownKeys;

    /** @param wanted the fields to build, in ascending order */
    StructBuilder(RowParser owner, Slot slot, String path, List<Integer> wanted) {
        super(owner, slot, path);
        refusesUnknownKeys =
                slot.isInferred() && wanted.size() == slot.children().size();
        for (int field = 0; field < slot.children().size(); field++) {
            String name = slot.type().children().get(field).name();
            ValueBuilder builder = null;
            if (builders.size() < wanted.size() && wanted.get(builders.size()) == field) {
                builder = ValueBuilder.of(owner, slot.children().get(field), pathOf(name));
                builders.add(builder);
            }
            Member member = new Member(name, builder);
            byName.put(name, member);
            byFoldedName.put(Shape.fold(name), byFoldedName.containsKey(Shape.fold(name)) ? UNKNOWN : member);
        }
    }

    @Override
    void add(JsonParser parser, JsonToken token) throws IOException {
        if (token != JsonToken.START_OBJECT) {
            throw misfit(parser, token);
        }
        owner.countFields(builders.size());
        int row = offsets[size];
        int filled = 0;
        Member previous = beforeFirst;
        while (true) {
            Member member = previous.follower;
            String key;
            if (member != null && parser.nextFieldName(member.key)) {
                key = member.key.getValue();
                previous = member;
            } else if ((member == null ? parser.nextToken() : parser.currentToken()) != JsonToken.FIELD_NAME) {
                break;
            } else {
                key = parser.currentName();
                member = byName.get(key);
                if (member == null) {
                    member = inOtherCase(key);
                } else if (member.isSpellable) {
                    previous.follower = member;
                    previous = member;
                }
            }
            JsonToken value = parser.nextToken();
            ValueBuilder builder = member.builder;
            if (builder == null) {
                parser.skipChildren();
                continue;
            }
            if (builder.size > row) {
                throw secondValue(member.lastKey, key);
            }
            member.lastKey = key;
            builder.addOrNull(parser, value);
            filled++;
        }
        if (filled < builders.size()) {
            addMissing(row);
        }
        endRow(row + 1);
    }

    @SuppressWarnings("ReferenceEquality") // There is one unknown member.
    private Member inOtherCase(String key) {
        Member member = byFoldedName.getOrDefault(Shape.fold(key), UNKNOWN);
        if (member == UNKNOWN && refusesUnknownKeys) {
            throw new Misfit("key \"" + pathOf(key) + "\" is not among those inferred. Name it in --schema.", true);
        }
        return member;
    }

    private Misfit secondValue(String firstKey, String key) {
        return firstKey.equals(key)
                ? repeatedKey(pathOf(key))
                : new Misfit(
                        "keys \"" + pathOf(firstKey) + "\" and \"" + pathOf(key) + "\" differ only in case, and would"
                                + " fill one column. Name both in --schema.",
                        slot.isInferred());
    }

    private void addMissing(int row) {
        for (ValueBuilder builder : builders) {
            if (builder.size == row) {
                builder.addNull();
            }
        }
    }

    private String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    @Override
    void truncate(int newSize) {
        super.truncate(newSize);
        for (ValueBuilder builder : builders) {
            builder.truncate(offsets[newSize]);
        }
    }

    @Override
    NestedColumn build(Misfits misfits) {
        return buildNested(builders, misfits);
    }
}
