package io.millrace.history.page;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Builds markup. Tags and attributes' names are our constants; text and attributes' values are always escaped. */
final class Html {
    private final StringBuilder markup = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** {@code attributes} are names and values in turn. */
    Html open(String tag, Object... attributes) {
        markup.append('<').append(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            markup.append(' ').append(attributes[i]).append("=\"");
            text(
                    attributes[i + 1] instanceof Double number
                            ? Double.toString(Math.round(number * 100) / 100.0)
                            : attributes[i + 1].toString());
            markup.append('"');
        }
        markup.append('>');
        open.push(tag);
        return this;
    }

    Html close() {
        markup.append("</").append(open.pop()).append('>');
        return this;
    }

    Html element(String tag, String text, Object... attributes) {
        return open(tag, attributes).text(text).close();
    }

    Html text(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '<' -> markup.append("&lt;");
                case '>' -> markup.append("&gt;");
                case '&' -> markup.append("&amp;");
                case '"' -> markup.append("&quot;");
                default -> markup.append(c);
            }
        }
        return this;
    }

    /** A rectangle of a chart, with what hovering over it shows. */
    Html bar(String style, double x, double y, double width, double height, String tip) {
        return open("rect", "class", style, "x", x, "y", y, "width", width, "height", height)
                .element("title", tip)
                .close();
    }

    /** {@code style} chooses the columns' alignment in the style sheet. */
    Html table(String style, List<String> headings, List<List<String>> rows) {
        open("table", "class", style).open("tr");
        headings.forEach(heading -> element("th", heading));
        close();
        for (List<String> row : rows) {
            open("tr");
            row.forEach(cell -> element("td", cell));
            close();
        }
        return close();
    }

    @Override
    public String toString() {
        return markup.toString();
    }
}
