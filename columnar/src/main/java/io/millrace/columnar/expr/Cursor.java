package io.millrace.columnar.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A position in one text value, whose surrounding white space and control characters are left out. */
final class Cursor {
    private byte[] bytes = {};
    private int at;
    private int end;

    /** The number that {@link #digits} has built. */
    long number;

    void open(Text text, int row) {
        bytes = text.bytes;
        at = text.start(row);
        end = text.end(row);
        while (at < end && isBlank(bytes[at])) {
            at++;
        }
        while (at < end && isBlank(bytes[end - 1])) {
            end--;
        }
        number = 0;
    }

    private static boolean isBlank(byte value) {
        return (value >= 0 && value <= ' ') || value == 0x7F;
    }

    boolean atEnd() {
        return at == end;
    }

    /** The next byte, or 0 at the end. */
    int peek() {
        return at < end ? bytes[at] : 0;
    }

    boolean take(char expected) {
        boolean found = at < end && bytes[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes an optional sign, and gives it as 1 or -1. */
    int sign() {
        return take('+') || !take('-') ? 1 : -1;
    }

    /** Appends up to {@code most} digits to {@link #number}, and returns how many there were. */
    int digits(int most) {
        int count = 0;
        for (; count < most && at < end && bytes[at] >= '0' && bytes[at] <= '9'; count++) {
            number = number * 10 + (bytes[at++] - '0');
        }
        return count;
    }

    /** A number of so many digits, or -1. */
    int field(int least, int most) {
        number = 0;
        int count = digits(most + 1);
        return count < least || count > most ? -1 : (int) number;
    }

    String rest() {
        return new String(bytes, at, end - at, UTF_8);
    }
}
