package io.millrace.formats.parquet.read;

import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Lets Thrift parse bytes in place. Through a stream it would take a lock and make several calls for each byte. */
final class SliceTransport extends TTransport {
    private final byte[] bytes;
    private final int end;
    private int at;

    SliceTransport(Slice source) {
        this.bytes = source.bytes();
        this.at = source.from();
        this.end = source.to();
    }

    @Override
    public byte[] getBuffer() {
        return bytes;
    }

    @Override
    public int getBufferPosition() {
        return at;
    }

    @Override
    public int getBytesRemainingInBuffer() {
        return end - at;
    }

    @Override
    public void consumeBuffer(int length) {
        at += length;
    }

    @Override
    public int read(byte[] target, int from, int length) throws TTransportException {
        checkReadBytesAvailable(length);
        System.arraycopy(bytes, at, target, from, length);
        at += length;
        return length;
    }

    @Override
    public void checkReadBytesAvailable(long length) throws TTransportException {
        if (length < 0 || length > end - at) {
            throw new TTransportException(TTransportException.END_OF_FILE);
        }
    }

    @Override
    public void write(byte[] source, int from, int length) throws TTransportException {
        throw new TTransportException("a slice is only read");
    }

    @Override
    public TConfiguration getConfiguration() {
        return TConfiguration.DEFAULT;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    // The slice's end is the only limit, and there is nothing to open or release.

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}

    @Override
    public void open() {}

    @Override
    public void close() {}
}
