package io.millrace.formats.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.flatbuffers.FlatBufferBuilder;
import io.millrace.columnar.batch.Batch;
import io.millrace.columnar.batch.BatchBuffer;
import io.millrace.columnar.batch.BatchSink;
import io.millrace.columnar.batch.Bytes;
import io.millrace.columnar.batch.PlainSize;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.core.ErrorCode;
import io.millrace.core.Metric;
import io.millrace.core.Metrics;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileCodec;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** Writes batches as an Arrow IPC file, which is also what Feather version 2 is. */
public final class ArrowBatchWriter implements BatchSink {
    /** The output option that limits a file's size. */
    public static final String MAX_FILE_SIZE = "max-file-size";

    /** The output option that, as {@link #SPARSE}, keeps the codec to the columns that are mostly null. */
    public static final String COMPRESS = "compress";

    public static final String SPARSE = "sparse";

    /** The output option that, as {@link #NARROW}, asks for {@link NarrowNumbers}. It needs a limit on the size. */
    public static final String NUMBERS = "numbers";

    public static final String NARROW = "narrow";

    static final byte[] MAGIC = "ARROW1".getBytes(US_ASCII);

    /** Stands before the length of each message. */
    static final int CONTINUATION = -1;

    private static final int ROWS_PER_MESSAGE = 1 << 16;
    private static final long MAX_BYTES_PER_MESSAGE = 16 << 20;

    private static final int MESSAGES_PER_LIMITED_FILE = 20;
    private static final int FOOTER_BYTES_PER_MESSAGE = 24;

    /** More than a file's marks, lengths and padding take. */
    private static final int FRAMING_BYTES = 256;

    /** Creates the file that follows a full one. */
    public interface NextFile {
        OutputStream create() throws IOException;
    }

    private record Limit(long bytes, NextFile next) {}

    private record Written(long offset, int metadataLength, long bodyLength) {}

    private final Schema schema;
    private final BodyEncoder body;
    private final long maxRetainedBytes;
    private final BatchBuffer pending;
    private final List<Written> messages = new ArrayList<>();
    private OutputStream out;
    /** The columns as the current file has them. */
    private Schema stored;

    private Metrics metrics = new Metrics();
    private @Nullable Limit limit;
    private long bytesPerMessage;
    private long pendingBytes;
    private long position;

    public ArrowBatchWriter(
            OutputStream out, Schema schema, FileCodec codec, Map<String, String> options, long memoryBytes) {
        checkCodec(codec);
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.schema = schema;
        stored = schema;
        body = new BodyEncoder(schema, codec, SPARSE.equals(options.get(COMPRESS)));
        // The rows are held as they came, and in Arrow's layout, where a decimal takes twice as much.
        maxRetainedBytes = memoryBytes / 4;
        bytesPerMessage = Math.min(MAX_BYTES_PER_MESSAGE, maxRetainedBytes);
        pending = new BatchBuffer(schema.types());
    }

    /** Refuses an option that Arrow does not have, or a value that it cannot take. */
    public static void checkOptions(Map<String, String> options) {
        Map<String, String> forms = Map.of(
                MAX_FILE_SIZE, "(?i)[1-9]\\d{0,8} ?[kmg]?b?", COMPRESS, "all|" + SPARSE, NUMBERS, "plain|" + NARROW);
        options.forEach((key, value) -> {
            String form = forms.get(key);
            if (form == null || !value.matches(form)) {
                throw new MillraceException(
                        ErrorCode.INVALID_OPTION,
                        "Arrow cannot take " + key + "=" + value + ". Its output options are like " + MAX_FILE_SIZE
                                + "=20m and " + COMPRESS + "=" + SPARSE + ".");
            }
        });
        if (NARROW.equals(options.get(NUMBERS)) && !options.containsKey(MAX_FILE_SIZE)) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "With " + NUMBERS + "=" + NARROW + " a task may write several files. Give " + MAX_FILE_SIZE
                            + " too.");
        }
    }

    /** Goes on in another file before one would outgrow the options' limit. Only a file of one message can be larger. */
    public void continueIn(NextFile next, Map<String, String> options) {
        String size = options.get(MAX_FILE_SIZE);
        if (size != null) {
            long bytes = ByteSize.parse(size);
            limit = new Limit(bytes, next);
            bytesPerMessage = Math.min(bytesPerMessage, bytes / MESSAGES_PER_LIMITED_FILE);
            stored = NARROW.equals(options.get(NUMBERS)) ? NarrowNumbers.narrowest(schema) : schema;
        }
    }

    /** Has it count {@link Metric#PLAIN_ARROW_BYTES}. */
    public void countIn(Metrics taskMetrics) {
        metrics = taskMetrics;
    }

    /** The codec works inside the file, and does not show in its name. */
    public static String fileSuffix(FileCodec codec) {
        checkCodec(codec);
        return ".arrow";
    }

    private static void checkCodec(FileCodec codec) {
        if (codec != FileCodec.NONE && codec != FileCodec.LZ4 && codec != FileCodec.ZSTD) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION,
                    "Arrow has no " + codec.name().toLowerCase(Locale.ROOT) + ". Give --codec none, lz4 or zstd.");
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long bytes = PlainSize.of(batch);
        // Sizing reads every dictionary code, so a batch of the usual size is sized only once.
        if (bytes > Batch.TARGET_BYTES) {
            PlainSize.inParts(batch, part -> add(part, PlainSize.of(part)));
        } else if (batch.size() > 0) {
            add(batch, bytes);
        }
    }

    private void add(Batch batch, long plainBytes) throws IOException {
        pending.add(batch);
        pendingBytes += plainBytes;
        if (pending.rows() >= ROWS_PER_MESSAGE
                || pendingBytes >= bytesPerMessage
                || pending.retainedBytes() >= maxRetainedBytes) {
            writePending();
        }
    }

    /** Writes the footer and closes the stream. */
    @Override
    public void finish() throws IOException {
        try {
            writePending();
            if (position == 0) {
                writeStart();
            }
            writeEnd();
        } finally {
            out.close();
        }
    }

    private void writeStart() throws IOException {
        writePadded(MAGIC);
        FlatBufferBuilder metadata = new FlatBufferBuilder();
        writeMetadata(metadata, MessageHeader.Schema, SchemaEncoder.encode(metadata, stored, schema), 0);
    }

    private void writeEnd() throws IOException {
        writeInt(CONTINUATION);
        writeInt(0);
        byte[] footer = footer();
        out.write(footer);
        writeInt(footer.length);
        out.write(MAGIC);
    }

    private boolean hasRoom(long messageBytes) {
        // The footer repeats the schema, which is all that lies before the first message.
        long footerBytes = messages.get(0).offset() + (messages.size() + 1L) * FOOTER_BYTES_PER_MESSAGE;
        return limit == null || position + messageBytes + footerBytes + FRAMING_BYTES <= limit.bytes();
    }

    private void goToNextFile() throws IOException {
        writeEnd();
        out.close();
        out = new BufferedOutputStream(requireNonNull(limit).next().create(), 1 << 16);
        position = 0;
        messages.clear();
    }

    private void writePending() throws IOException {
        if (pending.rows() == 0) {
            return;
        }
        Schema fitting = NarrowNumbers.fitting(stored, schema, pending.batches());
        body.encode(pending.batches(), fitting);
        metrics.add(Metric.PLAIN_ARROW_BYTES, body.plainLength());
        pending.clear();
        pendingBytes = 0;
        FlatBufferBuilder metadata = new FlatBufferBuilder();
        int header = body.describe(metadata);
        if (position > 0 && !(fitting.equals(stored) && hasRoom((long) metadata.offset() + body.length()))) {
            goToNextFile();
        }
        stored = fitting;
        if (position == 0) {
            writeStart();
        }
        long offset = position;
        writeMetadata(metadata, MessageHeader.RecordBatch, header, body.length());
        messages.add(new Written(offset, (int) (position - offset), body.length()));
        body.writeTo(out);
        position += body.length();
    }

    private void writeMetadata(FlatBufferBuilder metadata, byte type, int header, long bodyLength) throws IOException {
        metadata.finish(Message.createMessage(metadata, MetadataVersion.V5, type, header, bodyLength, 0));
        byte[] bytes = metadata.sizedByteArray();
        writeInt(CONTINUATION);
        writeInt((int) BodyEncoder.padded(bytes.length));
        writePadded(bytes);
    }

    private byte[] footer() {
        FlatBufferBuilder footer = new FlatBufferBuilder();
        int fields = SchemaEncoder.encode(footer, stored, schema);
        Footer.startDictionariesVector(footer, 0);
        int dictionaries = footer.endVector();
        Footer.startRecordBatchesVector(footer, messages.size());
        for (int i = messages.size() - 1; i >= 0; i--) {
            Written message = messages.get(i);
            Block.createBlock(footer, message.offset(), message.metadataLength(), message.bodyLength());
        }
        int batches = footer.endVector();
        footer.finish(Footer.createFooter(footer, MetadataVersion.V5, fields, dictionaries, batches, 0));
        return footer.sizedByteArray();
    }

    private void writeInt(int value) throws IOException {
        byte[] bytes = new byte[Integer.BYTES];
        Bytes.putInt(bytes, 0, value);
        out.write(bytes);
        position += bytes.length;
    }

    private void writePadded(byte[] bytes) throws IOException {
        long padded = BodyEncoder.padded(bytes.length);
        out.write(bytes);
        out.write(new byte[(int) (padded - bytes.length)]);
        position += padded;
    }
}
