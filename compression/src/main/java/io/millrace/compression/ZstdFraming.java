package io.millrace.compression;

import java.io.IOException;

/** Zstandard, which can be split between frames. A frame's length is found from the headers of its blocks. */
final class ZstdFraming implements Framing {
    static final byte[] MAGIC = {0x28, (byte) 0xb5, 0x2f, (byte) 0xfd};

    @Override
    public byte marker() {
        return MAGIC[0];
    }

    @Override
    public boolean atBlock(Window in) throws IOException {
        return in.startsWith(MAGIC) || SkippableFrame.isAt(in);
    }

    @Override
    public boolean skipBlock(Window in) throws IOException {
        if (SkippableFrame.isAt(in)) {
            return in.jump(SkippableFrame.length(in));
        }
        long limit = in.position() + MAX_BLOCK_BYTES;
        ZstdFrame frame = new ZstdFrame();
        try {
            while (!frame.ended()) {
                if (!in.jump(frame.nextPart(in, 0)) || in.position() > limit) {
                    return false;
                }
            }
            return true;
        } catch (Damage notAFrame) {
            return false;
        }
    }

    @Override
    public Decoder decoder(Window in) {
        return new ZstdDecoder(in);
    }
}
