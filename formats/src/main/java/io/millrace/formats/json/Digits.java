package io.millrace.formats.json;

import io.millrace.formats.text.InferredNumbers;
import java.math.BigDecimal;

/** What it takes to hold one number exactly. It is reused from number to number. */
final class Digits {

    /** Before the point, without leading zeros. */
    int whole;

    /** After the point, as written. */
    int scale;

    /** After the point, without trailing zeros. */
    int neededScale;

    boolean fitsDouble;

    /** Returns false if the text is no finite number. */
    boolean measure(char[] text, int from, int length) {
        int end = from + length;
        int point = end;
        int first = -1;
        int last = -1;
        for (int at = length > 0 && text[from] == '-' ? from + 1 : from; at < end; at++) {
            if (text[at] > '0' && text[at] <= '9') {
                first = first < 0 ? at : first;
                last = at;
            } else if (text[at] == '.') {
                point = at;
            } else if (text[at] != '0') {
                return measureSlowly(new String(text, from, length));
            }
        }

        whole = first < 0 ? 0 : Math.max(0, point - first);
        scale = Math.max(0, end - point - 1);
        neededScale = Math.max(0, last - point);
        int significant = last - first + (first < point && point < last ? 0 : 1);
        fitsDouble = significant <= (point == end ? InferredNumbers.EXACT_DOUBLE_DIGITS : InferredNumbers.DOUBLE_DIGITS)
                && length < Double.MAX_EXPONENT / 4;
        return true;
    }

    private boolean measureSlowly(String text) {
        BigDecimal number;
        try {
            number = new BigDecimal(text.trim()).stripTrailingZeros();
        } catch (NumberFormatException | ArithmeticException notFinite) {
            return false;
        }

        whole = (int) Math.min(Math.max(0, (long) number.precision() - number.scale()), Short.MAX_VALUE);
        scale = Math.min(Math.max(0, number.scale()), Short.MAX_VALUE);
        neededScale = scale;
        double nearest = whole + scale < 300 ? 1 : Double.parseDouble(text);
        fitsDouble = Double.isFinite(nearest) && nearest != 0;
        return true;
    }
}
