package io.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Stdout, for results only, and stderr, for everything else. Both carry UTF-8. */
public final class Console {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int TYPE_SHIFT = 12;
    private static final int FIFO_TYPE = 1;
    private static final int SOCKET_TYPE = 12;

    private final WritableByteChannel out;
    private final Kind outKind;
    private final PrintStream err;
    private final Kind errKind;
    private boolean statusShown;
    private volatile boolean abandoned;

    /** What a stream leads to. */
    public enum Kind {
        TERMINAL,
        PIPE,
        FILE
    }

    public Console(WritableByteChannel out, Kind outKind, PrintStream err, Kind errKind) {
        this.out = out;
        this.outKind = outKind;
        this.err = err;
        this.errKind = errKind;
    }

    /** This process's streams. Stdout is a channel, so that an interrupt ends a write that waits for its reader. */
    public static Console system() {
        Kind errKind = "dumb".equals(System.getenv("TERM")) ? Kind.FILE : kindOf(2);
        return new Console(new FileOutputStream(FileDescriptor.out).getChannel(), kindOf(1), System.err, errKind);
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on the versions of Java that Hadoop runs on.
    private static Kind kindOf(int descriptor) {
        Path stream = Path.of("/dev/fd/" + descriptor);
        try {
            int type = (int) Files.getAttribute(stream, "unix:mode") >> TYPE_SHIFT;
            if (type == FIFO_TYPE || type == SOCKET_TYPE) {
                return Kind.PIPE;
            }
            // Java's own test also wants stdin to be a terminal, so it serves only where links do not name the device.
            boolean terminal = Files.isSymbolicLink(stream)
                    ? Files.readSymbolicLink(stream).toString().matches("/dev/(pts/.*|tty.*|console)")
                    : System.console() != null && !Files.isRegularFile(stream);
            return terminal ? Kind.TERMINAL : Kind.FILE;
        } catch (IOException | UnsupportedOperationException e) {
            return Kind.FILE;
        }
    }

    /** Whether the reader of stdout has left, which is no error. */
    public boolean isAbandoned() {
        return abandoned;
    }

    /** Writes whole lines of text to stdout. */
    public void print(String text) throws IOException {
        byte[] bytes = (TerminalText.lines(text.stripTrailing()) + "\n").getBytes(UTF_8);
        send(ByteBuffer.wrap(bytes));
    }

    /** Writes whole lines of text to stderr. */
    public synchronized void say(String text) {
        clearStatus();
        writeErr(TerminalText.lines(text) + "\n");
    }

    public void warn(String message) {
        say("Warning: " + message);
    }

    boolean showsTables() {
        return outKind == Kind.TERMINAL;
    }

    boolean showsStatus() {
        return errKind == Kind.TERMINAL;
    }

    /** Shows a line on stderr until something else is said or printed. */
    synchronized void status(String line) {
        writeErr(ERASE_LINE + line);
        statusShown = true;
    }

    /** Stdout as a stream, whose closing does nothing. */
    public OutputStream results() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                send(ByteBuffer.wrap(bytes, from, length));
            }
        };
    }

    private void send(ByteBuffer pending) throws IOException {
        clearStatus();
        try {
            while (pending.hasRemaining()) {
                if (out.write(pending) == 0) {
                    // A parent process left the pipe non-blocking, and it is full.
                    LockSupport.parkNanos(1_000_000);
                }
            }
        } catch (ClosedByInterruptException e) {
            throw new MillraceException(ErrorCode.INTERRUPTED, "Stopped while printing; the result is incomplete.", e);
        } catch (IOException e) {
            abandoned = outKind == Kind.PIPE;
            throw new IOException("Cannot write to stdout: " + e.getMessage(), e);
        }
    }

    private synchronized void clearStatus() {
        if (statusShown) {
            writeErr(ERASE_LINE);
            statusShown = false;
        }
    }

    private void writeErr(String text) {
        err.writeBytes(text.getBytes(UTF_8));
        err.flush();
    }
}
