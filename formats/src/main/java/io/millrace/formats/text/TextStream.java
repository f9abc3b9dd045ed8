package io.millrace.formats.text;

import io.millrace.compression.SplittableCodecs;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.zip.ZipException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.jspecify.annotations.Nullable;

/** The text of a file from the start of a piece on, decompressed and in UTF-8. */
final class TextStream implements Closeable {
    private final TextPiece piece;
    private FSDataInputStream stored;
    private InputStream text;
    private @Nullable SplitCompressionInputStream blocks;
    private @Nullable Decompressor decompressor;
    private boolean blockless;

    TextStream(Configuration conf, TextPiece piece) throws IOException {
        this.piece = piece;
        TextFile file = piece.file();
        stored = file.version().open(conf);
        text = stored;
        try {
            if (file.compressed() && file.length() > 0) {
                decompress(conf, SplittableCodecs.forFile(file.path(), conf).orElseThrow());
            } else if (piece.start() > 0) {
                stored.seek(piece.start());
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw classified(failure);
        }
        if (!file.isUtf8()) {
            text = new Transcoder(text, Charset.forName(file.encoding()), file.path());
        }
    }

    private void decompress(Configuration conf, CompressionCodec codec) throws IOException {
        if (piece.count() == 1) {
            text = codec.createInputStream(stored);
            return;
        }
        blockless = openBlocks(codec, piece.end()).getPos() > piece.end();
        if (blockless) {
            // Such a stream may be empty, yet the piece has to see the text that follows to agree with its neighbours.
            close();
            stored = piece.file().version().open(conf);
            openBlocks(codec, piece.file().length());
        }
    }

    private SplitCompressionInputStream openBlocks(CompressionCodec codec, long end) throws IOException {
        decompressor = CodecPool.getDecompressor(codec);
        blocks = ((SplittableCompressionCodec) codec)
                .createInputStream(
                        stored, decompressor, piece.start(), end, SplittableCompressionCodec.READ_MODE.BYBLOCK);
        text = blocks;
        return blocks;
    }

    int read(byte[] target, int at, int length) throws IOException {
        try {
            return text.read(target, at, length);
        } catch (IOException | RuntimeException failure) {
            throw classified(failure);
        }
    }

    /** Whether the bytes last read came from a compressed block of a later piece. No read spans two blocks. */
    boolean hasLeftPiece() throws IOException {
        return blocks != null && !piece.isLast() && (blockless || blocks.getPos() > blocks.getAdjustedEnd());
    }

    long storedBytesRead() throws IOException {
        return stored.getPos() - piece.start();
    }

    /** Codecs report damage by the general exceptions, while file systems have their own. */
    private IOException classified(Exception failure) {
        if (failure.getCause() instanceof MillraceException ours) {
            throw ours;
        }
        boolean general = failure.getClass() == IOException.class
                || failure instanceof EOFException
                || failure instanceof ZipException
                || failure instanceof IndexOutOfBoundsException;
        if (general && piece.file().compressed()) {
            throw new MillraceException(
                    ErrorCode.CORRUPT_FILE,
                    piece.file().path() + " cannot be decompressed (" + failure.getMessage()
                            + "). Restore the file, or correct its suffix.",
                    failure);
        }
        if (failure instanceof IOException io) {
            return io;
        }
        throw (RuntimeException) failure;
    }

    @Override
    public void close() throws IOException {
        try {
            text.close();
        } finally {
            stored.close();
            CodecPool.returnDecompressor(decompressor);
            decompressor = null;
        }
    }
}
