package io.millrace.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.columnar.batch.Words;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.text.TextFile;
import io.millrace.formats.text.TextPiece;
import io.millrace.formats.text.TextWindow;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Works out a file's dialect, title and header from its first records, where options do not say. */
final class Sniffer {
    /** In order of preference. */
    private static final List<String> DELIMITERS = List.of(",", "\t", ";", "|", "\1");

    private static final int HEAD_BYTES = 16 << 10;
    private static final String EXCEL_HINT = "sep=";
    private static final String SAY_WHICH = "Give --no-header if it is data, or --header if it is a header.";

    private final Configuration conf;
    private final Optional<String> delimiter;
    private final Optional<Boolean> headerless;
    private final Optional<Integer> skippedLines;
    private final Spellings spellings;
    private final List<String> givenNames;

    /** The first file with records. Other files are likely to start with the same bytes. */
    record Lead(TextFile file, Header header, byte[] start) {}

    /** A head, and the row of it where the table starts. */
    private record Reading(Head head, HeaderJudge judge, int first) {
        Head.Row firstRow() {
            return head.rows().get(first);
        }

        List<Head.Row> below() {
            return head.rows().subList(first + 1, head.rows().size());
        }

        /** The share of the rows that are about as wide as the first. */
        double evenness() {
            int width = firstRow().width();
            long even = below().stream()
                    .filter(row ->
                            !row.malformed() && (row.width() == width || (row.width() == width + 1 && row.endsEmpty())))
                    .count();
            return width < 2 ? 0 : (even + 1.0) / (below().size() + 1);
        }
    }

    Sniffer(Configuration conf, ReadOptions options, List<String> givenNames) {
        this.conf = conf;
        this.delimiter = options.get("delimiter").map(Dialect::delimiterOf);
        this.headerless = options.flag("no-header");
        this.skippedLines = options.get("skip-lines").map(Sniffer::lineCount);
        this.spellings = Spellings.of(options, Set.of());
        this.givenNames = givenNames;
    }

    private static int lineCount(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new MillraceException(
                    ErrorCode.INVALID_OPTION, "\"" + text + "\" is no number of lines. Give --skip-lines 0 or more.");
        }
        return Integer.parseInt(text);
    }

    /** Absent if the file has no records. */
    Optional<Lead> lead(TextFile file) throws IOException {
        Header header = header(file, null);
        if (header.isEmptyFile()) {
            return Optional.empty();
        }
        try (TextWindow window = open(file)) {
            long length = header.layout().dataStart();
            boolean recognisable =
                    !header.names().isEmpty() && length <= window.limit() && window.bytes()[(int) length - 1] == '\n';
            return Optional.of(new Lead(file, header, Arrays.copyOf(window.bytes(), recognisable ? (int) length : 0)));
        }
    }

    private TextWindow open(TextFile file) throws IOException {
        TextWindow window = new TextWindow(conf, TextPiece.whole(file), HEAD_BYTES);
        try {
            window.fill();
            return window;
        } catch (IOException | RuntimeException failure) {
            window.close();
            throw failure;
        }
    }

    Header header(TextFile file, @Nullable Lead lead) throws IOException {
        if (file.length() == 0) {
            return Header.NONE;
        }
        try (TextWindow window = open(file)) {
            int known = lead == null ? 0 : lead.start().length;
            if (lead != null
                    && known > 0
                    && known <= window.limit()
                    && Arrays.equals(window.bytes(), 0, known, lead.start(), 0, known)) {
                return lead.header();
            }
            window.moveTo(window.afterByteOrderMark(0));
            for (int line = 0; line < skippedLines.orElse(0) && window.hasRecord(); line++) {
                window.skipLine();
            }
            Optional<String> stated = excelHint(window);
            List<String> candidates = delimiter.or(() -> stated).map(List::of).orElseGet(() -> candidates(file, lead));
            Reading reading = bestReading(window, candidates);
            return reading == null ? blankLines(window, lead) : header(window, reading, lead);
        }
    }

    /** Blank lines are records only in a table of one column, which has to be known from elsewhere. */
    private Header blankLines(TextWindow window, @Nullable Lead lead) {
        boolean oneColumn =
                lead == null ? givenNames.size() == 1 : lead.header().layout().width() == 1;
        return oneColumn && headerless.orElse(false)
                ? new Header(new Layout(new Dialect(",", false), window.offset(), 1, 1, false), List.of())
                : Header.NONE;
    }

    /** Takes a line such as {@code sep=;}, by which Excel is told the delimiter. */
    private static Optional<String> excelHint(TextWindow window) throws IOException {
        int length = Words.findLineEnd(window.bytes(), window.at()) - window.at();
        String line = length == EXCEL_HINT.length() + 1 ? new String(window.bytes(), window.at(), length, UTF_8) : "";
        if (!line.startsWith(EXCEL_HINT) || line.endsWith("\"")) {
            return Optional.empty();
        }
        window.skipLine();
        return Optional.of(line.substring(EXCEL_HINT.length()));
    }

    private static List<String> candidates(TextFile file, @Nullable Lead lead) {
        String name = file.path().getName().toLowerCase(Locale.ROOT);
        String usual = name.contains(".tsv") || name.endsWith(".tab") ? "\t" : ",";
        String preferred =
                lead == null ? usual : lead.header().layout().dialect().delimiter();
        return Stream.concat(Stream.of(preferred), DELIMITERS.stream())
                .distinct()
                .toList();
    }

    private @Nullable Reading bestReading(TextWindow window, List<String> candidates) throws IOException {
        Reading best = null;
        for (String candidate : candidates) {
            if (best != null
                    && Words.find(window.bytes(), window.at(), window.limit(), Words.repeat(candidate.charAt(0)))
                            == window.limit()) {
                continue;
            }
            Head head = Head.read(window, new Dialect(candidate, false));
            if (head.rows().isEmpty()) {
                return best;
            }
            if (head.looksPadded()) {
                head = Head.read(window, new Dialect(candidate, true));
            }
            HeaderJudge judge = new HeaderJudge(head, spellings);
            Reading reading = new Reading(
                    head, judge, skippedLines.isPresent() || headerless.orElse(false) ? 0 : judge.titleRows());
            if (best == null || isBetter(reading, best)) {
                best = reading;
            }
        }
        return best;
    }

    private static boolean isBetter(Reading reading, Reading best) {
        int order = Double.compare(reading.evenness(), best.evenness());
        return (order != 0 || reading.evenness() == 0)
                ? order > 0
                : reading.judge().typedCells() > best.judge().typedCells();
    }

    private Header header(TextWindow window, Reading reading, @Nullable Lead lead) {
        Head.Row first = reading.firstRow();
        checkFirstRow(window, first);
        boolean named = headerless.map(absent -> !absent).orElseGet(() -> isHeader(window, reading, lead));
        long dataStart = named ? first.end() : reading.first() > 0 ? first.start() : window.offset();
        Dialect dialect = reading.head().dialect();
        if (!named
                && lead != null
                && (first.width() == 1
                        || dialect.delimiter()
                                .equals(lead.header().layout().dialect().delimiter()))) {
            return new Header(lead.header().layout().startingAt(dataStart), List.of());
        }
        List<Head.Row> below = reading.below();
        int width = first.width();
        int columns = width;
        boolean endsInDelimiters = below.stream()
                .filter(row -> row.width() == reading.head().width())
                .allMatch(Head.Row::endsEmpty);
        if (endsInDelimiters
                && named
                && reading.head().width() == width + 1
                && below.stream().noneMatch(row -> row.width() == first.width())) {
            width++;
        } else if (endsInDelimiters && width > 1 && first.endsEmpty() && (named || givenNames.size() == width - 1)) {
            columns--;
        }
        boolean multiline =
                below.stream().flatMap(row -> row.cells().stream()).anyMatch(cell -> cell.indexOf('\n') >= 0);
        return new Header(
                new Layout(dialect, dataStart, columns, width, multiline),
                named ? Header.namesOf(first.cells().subList(0, columns)) : List.of());
    }

    private static void checkFirstRow(TextWindow window, Head.Row first) {
        int from = (int) (first.start() - window.position(0));
        int to = (int) (first.end() - window.position(0));
        if (window.validUntil(from, to) < to) {
            throw window.badlyEncoded(from, to).failure();
        }
        String problem = null;
        if (first.malformed()) {
            problem = "the quote that opens column " + (first.width() + 1) + " of the first record is not closed at the"
                    + " end of a field. Correct it, or pass over the line with --skip-lines.";
        } else if (first.width() > Layout.MAX_COLUMNS) {
            problem = "the first record has more than the limit of " + Layout.MAX_COLUMNS
                    + " columns. Check --delimiter," + " and that each record has a line end.";
        } else if (first.cells().stream()
                        .mapToLong(cell ->
                                cell.chars().filter(letter -> letter == 0).count())
                        .sum()
                > (to - from) / 3) {
            problem =
                    "the first record is full of zero bytes. If the file is text, give --encoding UTF-16LE or UTF-16BE.";
        }
        if (problem != null) {
            throw window.badRecord(from, to, problem).failure();
        }
    }

    private boolean isHeader(TextWindow window, Reading reading, @Nullable Lead lead) {
        List<String> cells = reading.firstRow().cells();
        List<String> expected = lead == null ? givenNames : lead.header().names();
        HeaderJudge.Verdict verdict = reading.judge().judge(reading.first());
        Set<String> folded = expected.stream().map(Header::fold).collect(Collectors.toSet());
        long known = cells.stream().map(Header::fold).filter(folded::contains).count();
        if (known > 0 && (known >= expected.size() || (lead != null && verdict != HeaderJudge.Verdict.DATA))) {
            return true;
        }
        if (known > 0 && verdict == HeaderJudge.Verdict.ALL_TEXT) {
            throw ambiguous(window, "has some of the names in --schema, but not all. " + SAY_WHICH);
        }
        if (verdict == HeaderJudge.Verdict.UNCLEAR && lead == null && (givenNames.isEmpty() || known > 0)) {
            throw ambiguous(
                    window, "has text above numbers or dates, like a header, but also such values. " + SAY_WHICH);
        }
        if (verdict == HeaderJudge.Verdict.ALL_TEXT && lead != null && !expected.isEmpty()) {
            throw ambiguous(
                    window,
                    "has none of the column names of " + lead.file().path()
                            + ", and may be data. Give --no-header if no file"
                            + " has a header, or --header if all have.");
        }
        if (verdict == HeaderJudge.Verdict.ALL_TEXT && lead == null) {
            refuseSecondHeader(window, reading);
            return givenNames.isEmpty();
        }
        return verdict == HeaderJudge.Verdict.HEADER;
    }

    private void refuseSecondHeader(TextWindow window, Reading reading) {
        Head.Row first = reading.firstRow();
        if (skippedLines.isEmpty()
                && first.filledCells() < first.width() - 1
                && !reading.below().isEmpty()
                && reading.below().get(0).filledCells() == first.width()
                && reading.judge().judge(reading.first() + 1) != HeaderJudge.Verdict.DATA) {
            throw ambiguous(
                    window,
                    "has gaps, and the next one also looks like a header. Give --skip-lines with the number of lines above"
                            + " the column names, which may be 0.");
        }
    }

    private static MillraceException ambiguous(TextWindow window, String problem) {
        return new MillraceException(ErrorCode.AMBIGUOUS_INPUT, "The first row of " + window.name() + " " + problem);
    }
}
