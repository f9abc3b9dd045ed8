package io.millrace.compression;

import java.io.IOException;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads gzip members. The JDK's reader hides where they end, and takes a damaged header for the end of the file. */
final class GzipDecoder implements Decoder {
    private static final int HAS_HEADER_CHECKSUM = 2;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;
    private static final int RESERVED_FLAGS = 0xe0;

    private final Window in;
    private final Inflater inflater = new Inflater(true);
    private final CRC32 crc = new CRC32();
    private boolean inMember;
    private long memberStart;
    private int bgzfLength;
    private boolean endMarkOwed;

    GzipDecoder(Window in) {
        this.in = in;
    }

    @Override
    public boolean next(Decoded out) throws IOException {
        if (!inMember) {
            if (endMarkOwed && GzipFraming.bgzfLength(in) == 0) {
                throw new Damage("the empty block that ends BGZF is missing");
            }
            if (!in.has(1)) {
                return false;
            }
            readHeader();
        }
        if (in.loadSome() == 0) {
            throw Damage.cutShort();
        }
        inflater.setInput(in.array(), in.offset(), in.loaded());
        byte[] target = out.reserve(GzipFraming.MAX_BGZF_BYTES);
        try {
            out.setLength(inflater.inflate(target, out.offset(), GzipFraming.MAX_BGZF_BYTES));
        } catch (DataFormatException malformed) {
            throw new Damage("a block is not valid gzip (" + malformed.getMessage() + ")", malformed);
        }
        in.advance(in.loaded() - inflater.getRemaining());
        crc.update(target, out.offset(), out.length());
        if (inflater.finished()) {
            readTrailer();
        }
        return true;
    }

    private void readHeader() throws IOException {
        memberStart = in.position();
        bgzfLength = GzipFraming.bgzfLength(in);
        in.require(Math.max(bgzfLength, GzipFraming.EXTRA_OFFSET));
        int flags = in.unsignedByte(GzipFraming.MAGIC.length);
        if (!in.startsWith(GzipFraming.MAGIC) || (flags & RESERVED_FLAGS) != 0) {
            throw new Damage("there is no gzip header");
        }
        crc.reset();
        takeHeaderBytes(GzipFraming.EXTRA_OFFSET);
        if ((flags & GzipFraming.HAS_EXTRA) != 0) {
            in.require(2);
            takeHeaderBytes(2 + in.littleEndian(0, 2));
        }
        for (int texts = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; takeHeaderBytes(1)) {
            in.require(1);
            if (in.unsignedByte(0) == 0) {
                texts--;
            }
        }
        if ((flags & HAS_HEADER_CHECKSUM) != 0) {
            in.require(2);
            if (in.littleEndian(0, 2) != (crc.getValue() & 0xffff)) {
                throw Damage.wrongChecksum();
            }
            in.advance(2);
        }
        crc.reset();
        inflater.reset();
        inMember = true;
    }

    private void takeHeaderBytes(int count) throws IOException {
        in.require(count);
        crc.update(in.array(), in.offset(), count);
        in.advance(count);
    }

    private void readTrailer() throws IOException {
        in.require(GzipFraming.TRAILER_BYTES);
        long rawLength = inflater.getBytesWritten();
        if (in.littleEndian(0, 4) != (int) crc.getValue() || in.littleEndian(4, 4) != (int) rawLength) {
            throw Damage.wrongChecksum();
        }
        in.advance(GzipFraming.TRAILER_BYTES);
        if (bgzfLength > 0 && in.position() != memberStart + bgzfLength) {
            throw new Damage("a BGZF block is not as long as it declares");
        }
        endMarkOwed = bgzfLength > 0 && rawLength > 0;
        inMember = false;
    }

    @Override
    public boolean betweenBlocks() {
        return !inMember;
    }

    @Override
    public void release() {
        inflater.end();
    }
}
