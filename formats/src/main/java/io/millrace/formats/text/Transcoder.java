package io.millrace.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.formats.ReadLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.apache.hadoop.fs.Path;

/** Text in another encoding as UTF-8. It drives the decoder itself, since a Reader cannot say where bad bytes are. */
final class Transcoder extends InputStream {
    private static final int CHUNK = 16 << 10;

    private final InputStream source;
    private final CharsetDecoder decoder;
    private final Path path;
    private final ByteBuffer undecoded = ByteBuffer.allocate(CHUNK);
    private final CharBuffer characters;
    private ByteBuffer encoded = ByteBuffer.allocate(0);
    private long decodedBytes;
    private boolean ended;

    Transcoder(InputStream source, Charset charset, Path path) {
        this.source = source;
        this.decoder = charset.newDecoder();
        this.path = path;
        this.characters = CharBuffer.allocate(CHUNK * (int) Math.ceil(decoder.maxCharsPerByte()));
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? encoded.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int at, int length) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, encoded.remaining());
        encoded.get(target, at, count);
        return count;
    }

    private boolean hasMore() throws IOException {
        while (!encoded.hasRemaining() && !ended) {
            int count = source.read(undecoded.array(), undecoded.position(), undecoded.remaining());
            ended = count < 0;
            undecoded.limit(undecoded.position() + Math.max(count, 0)).position(0);
            CoderResult result = decoder.decode(undecoded, characters.clear(), ended);
            decodedBytes += undecoded.position();
            if (result.isError()) {
                String reason =
                        "these bytes are not " + decoder.charset() + ". Name the file's encoding with --encoding.";
                throw new ReadLog.BadRecord(path.toString(), decodedBytes, reason, "").failure();
            }
            undecoded.compact();
            encoded = UTF_8.encode(characters.flip());
        }
        return encoded.hasRemaining();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
