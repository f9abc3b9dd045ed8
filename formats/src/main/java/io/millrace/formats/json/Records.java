package io.millrace.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BytesColumn;
import io.millrace.columnar.batch.LongColumn;
import io.millrace.columnar.batch.Values;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadLog;
import io.millrace.formats.text.LineTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks the objects in a batch of lines. One parser runs on through line after line; when a line is at fault, it is
 * parsed alone to learn why, and a new parser starts after it.
 */
final class Records {
    static final List<Integer> LINE_COLUMNS = List.of(LineTable.LINE, LineTable.FILE, LineTable.POSITION);
    static final int MAX_DEPTH = 64;
    static final String REMEDY = "Correct the line, or skip such lines with --max-bad-records.";

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Takes in records. */
    interface Handler {
        /** Reads up to the end of the object that the parser has just entered. May throw a {@link Misfit}. */
        void read(JsonParser parser) throws IOException;

        /** Forgets the last record, which may have been read in part. */
        default void undo() {}
    }

    private final Batch batch;
    private final BytesColumn lines;
    private final byte[] bytes;
    private final ReadLog log;
    private @Nullable JsonParser parser;
    private int parserStart;
    private int line = -1;

    Records(Batch batch, ReadLog log) {
        this.batch = batch;
        this.lines = BytesColumn.flatten(batch.column(LineTable.LINE));
        this.bytes = lines.bytes();
        this.log = log;
    }

    /** The line of the last record. */
    int line() {
        return line;
    }

    /** Gives the handler the next record that it can take, passing over blank and rejected lines. False at the end. */
    boolean next(Handler handler) throws IOException {
        while (line + 1 < lines.size()) {
            line++;
            int end = lines.offsets()[line + 1];
            int start = contentStart(line);
            if (start < end && read(handler, start, end)) {
                return true;
            }
        }
        dropParser();
        return false;
    }

    /** The same lines without the malformed ones, which go to the log. */
    Records wellFormed() throws IOException {
        int[] sound = new int[lines.size()];
        int count = 0;
        while (next(JsonParser::skipChildren)) {
            sound[count++] = line;
        }
        return new Records(batch.gather(sound, 0, count), log);
    }

    /** Passes over the object or array that the parser has just entered, and gives the stretch of bytes that it took. */
    ByteBuffer skipNested(JsonParser running) throws IOException {
        int start = offset(running) - 1;
        running.skipChildren();
        return ByteBuffer.wrap(bytes, start, offset(running) - start);
    }

    /** Ends the read if the schema was a wrong guess, and else rejects the line. */
    void report(int atLine, Misfit misfit) throws IOException {
        ReadLog.BadRecord bad = badRecord(atLine, String.valueOf(misfit.getMessage()));
        if (misfit.isMisguess()) {
            throw new MillraceException(ErrorCode.TYPE_MISGUESSED, bad.failure().detail());
        }
        log.rejected(bad);
    }

    private boolean read(Handler handler, int start, int end) throws IOException {
        Misfit misfit = null;
        if (bytes[start] == '{') {
            JsonParser running = parserAt(start);
            try {
                running.nextToken();
                handler.read(running);
                if (skipBlanks(offset(running), end) == end) {
                    return true;
                }
            } catch (JsonProcessingException e) {
                misfit = Misfit.ofLine(describe(e));
            } catch (Misfit e) {
                misfit = e;
            }
            handler.undo();
        }
        dropParser();
        // Whatever went wrong may have come of running on into the next line.
        Misfit syntax = syntaxFault(start, end);
        report(line, syntax != null ? syntax : requireNonNull(misfit));
        return false;
    }

    private JsonParser parserAt(int start) throws IOException {
        if (parser == null) {
            parserStart = start;
            parser = JSON.createParser(bytes, start, lines.offsets()[lines.size()] - start);
        }
        return parser;
    }

    private void dropParser() throws IOException {
        if (parser != null) {
            parser.close();
            parser = null;
        }
    }

    private int offset(JsonParser running) {
        return parserStart + (int) running.currentLocation().getByteOffset();
    }

    private int contentStart(int ofLine) throws IOException {
        int start = lines.offsets()[ofLine];
        int end = lines.offsets()[ofLine + 1];
        int afterMark = start + BYTE_ORDER_MARK.length;
        if (afterMark <= end && bytes[start] < 0 && Arrays.equals(bytes, start, afterMark, BYTE_ORDER_MARK, 0, 3)) {
            // Joining files leaves such marks, at which a parser that ran on would fail.
            dropParser();
            return skipBlanks(afterMark, end);
        }
        return skipBlanks(start, end);
    }

    private int skipBlanks(int from, int end) {
        int at = from;
        while (at < end && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }

    private @Nullable Misfit syntaxFault(int start, int end) throws IOException {
        if (bytes[start] != '{') {
            int second = skipBlanks(start + 1, end);
            boolean isArray = bytes[start] == '[' && (second == end || bytes[second] == '{' || bytes[second] == ']');
            return isArray
                    ? otherJson("starts a JSON array", "jq -c '.[]'")
                    : Misfit.ofLine("the line is not a JSON object");
        }
        try (JsonParser alone = JSON.createParser(bytes, start, end - start)) {
            alone.nextToken();
            alone.skipChildren();
            boolean ends = skipBlanks(start + (int) alone.currentLocation().getByteOffset(), end) == end;
            return ends ? null : Misfit.ofLine("more follows the object on its line");
        } catch (JsonProcessingException e) {
            byte last = bytes[start];
            for (int at = start; at < end; at = skipBlanks(at + 1, end)) {
                last = bytes[at];
            }
            return (last == '{' || last == '[') && e instanceof JsonEOFException
                    ? otherJson("starts an object that spans several lines, as pretty-printed JSON does", "jq -c .")
                    : Misfit.ofLine(describe(e));
        }
    }

    /** A file that starts so is refused whole, since skipping its lines could leave inner objects to pass for rows. */
    private Misfit otherJson(String what, String command) throws IOException {
        String reason = "the line " + what
                + ", but JSON Lines has one whole object on each line. Convert the file with " + command + " first.";
        boolean isFirst = position(0) <= BYTE_ORDER_MARK.length;
        for (int before = 0; isFirst && before < line; before++) {
            isFirst = contentStart(before) == lines.offsets()[before + 1];
        }
        if (isFirst) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED_FILE,
                    badRecord(line, reason).failure().detail());
        }
        return new Misfit(reason, false);
    }

    /** Jackson's words, without its advice to programmers. */
    private static String describe(JsonProcessingException failure) {
        String words = failure.getOriginalMessage()
                .replaceFirst(" \\((start marker|for \\w+ starting) at .*|: enable .*| \\(not recognized as one .*", "")
                .replaceFirst(", from `.*`", "");
        return "the line is not valid JSON (" + words + ")";
    }

    private long position(int ofLine) {
        return ((LongColumn) batch.column(LineTable.POSITION)).values()[ofLine];
    }

    private ReadLog.BadRecord badRecord(int atLine, String reason) {
        return new ReadLog.BadRecord(
                String.valueOf(Values.get(DataType.STRING, batch.column(LineTable.FILE), atLine)),
                position(atLine),
                reason,
                String.valueOf(Values.get(DataType.STRING, lines, atLine)));
    }
}
