package io.millrace.formats.parquet.read;

import io.millrace.formats.MalformedException;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;

/**
 * Parses parquet-java's Thrift structures. Its own {@code Util} would let a damaged length allocate hundreds of
 * megabytes; here no string or list may be longer than the bytes at hand.
 */
final class Thrift {
    private Thrift() {}

    /** A field that the format demands, at least in this context. */
    static <T> T required(@Nullable T field) {
        if (field == null) {
            throw new MalformedException("its metadata lacks a required field");
        }
        return field;
    }

    /** Fills {@code structure} from the start of {@code source}, and returns how many bytes it took. */
    static int read(Slice source, TBase<?, ?> structure) {
        SliceTransport in = new SliceTransport(source);
        try {
            structure.read(new TCompactProtocol(in, source.length(), source.length()));
        } catch (TException | RuntimeException | StackOverflowError e) {
            // Thrift skips unknown fields by recursion, as deep as the bytes tell it to.
            throw new MalformedException("its metadata cannot be parsed", e);
        }
        return source.length() - in.getBytesRemainingInBuffer();
    }
}
