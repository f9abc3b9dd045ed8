package io.millrace.jobs.sql;

import static java.util.Objects.requireNonNull;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** Parses one option's text, alone, or a whole query, with Calcite's grammar. */
final class FragmentParser {
    private static final Set<String> STATEMENTS = Set.of(
            "create",
            "insert",
            "update",
            "delete",
            "merge",
            "drop",
            "alter",
            "truncate",
            "set",
            "use",
            "show",
            "describe",
            "explain");
    private static final Set<Integer> ITEM_ENDS = Set.of(
            SqlParserImplConstants.COMMA,
            SqlParserImplConstants.FROM,
            SqlParserImplConstants.RPAREN,
            SqlParserImplConstants.EOF,
            SqlParserImplConstants.SEMICOLON,
            SqlParserImplConstants.UNION,
            SqlParserImplConstants.INTERSECT,
            SqlParserImplConstants.EXCEPT,
            SqlParserImplConstants.ORDER,
            SqlParserImplConstants.LIMIT,
            SqlParserImplConstants.OFFSET,
            SqlParserImplConstants.FETCH,
            SqlParserImplConstants.WHERE,
            SqlParserImplConstants.GROUP,
            SqlParserImplConstants.HAVING,
            SqlParserImplConstants.QUALIFY,
            SqlParserImplConstants.WINDOW);

    private final Fragment fragment;
    private final List<Lexeme> lexemes;
    private final TokenChain tokens;
    private final SqlParserImpl parser = new SqlParserImpl((SqlParserImplTokenManager) null) {
        /** The original walks the tokens to their end to list what was expected, and our chain has no end. */
        @Override
        public ParseException generateParseException() {
            ParseException failure = new ParseException();
            failure.currentToken = token;
            return failure;
        }
    };

    FragmentParser(Fragment fragment) {
        this.fragment = fragment;
        this.lexemes = Lexeme.split(fragment);
        this.tokens = GrammarTokens.of(fragment, lexemes);
        parser.token = tokens.head();
        parser.setUnquotedCasing(Casing.UNCHANGED);
        parser.setIdentifierMaxLength(Integer.MAX_VALUE);
        parser.setConformance(SqlConformanceEnum.LENIENT);
    }

    /** Expressions with optional aliases, separated by commas. */
    static List<Item> namedList(Fragment fragment) {
        FragmentParser parser = new FragmentParser(fragment);
        return parser.separated(() -> parser.item(FragmentParser::alias));
    }

    /** Expressions separated by commas. */
    static List<Item> list(Fragment fragment) {
        FragmentParser parser = new FragmentParser(fragment);
        return parser.separated(() -> parser.item(unused -> null));
    }

    /** Expressions with optional directions and places for nulls, separated by commas. */
    static List<OrderItem> orderList(Fragment fragment) {
        FragmentParser parser = new FragmentParser(fragment);
        return parser.separated(parser::orderItem);
    }

    static Item single(Fragment fragment) {
        FragmentParser parser = new FragmentParser(fragment);
        Item item = parser.item(unused -> null);
        parser.expect(SqlParserImplConstants.EOF);
        return item;
    }

    List<Lifted> lifted() {
        return tokens.lifted();
    }

    /** The whole text as one query, which a semicolon may end. */
    SqlNode query() {
        Token first = parser.getToken(1);
        if (first.kind == SqlParserImplConstants.IDENTIFIER) {
            throw new Problem(
                    STATEMENTS.contains(first.image.toLowerCase(Locale.ROOT))
                            ? ErrorCode.UNSUPPORTED
                            : ErrorCode.SYNTAX_ERROR,
                    fragment.position(first.beginColumn - 1, first.endColumn),
                    "A query cannot start with \"" + first.image
                            + "\". Start it with SELECT, WITH or VALUES; -o stores its result.");
        }
        SqlNode query = parse(parser::SqlStmt);
        if (accept(SqlParserImplConstants.SEMICOLON) && parser.getToken(1).kind != SqlParserImplConstants.EOF) {
            throw fragment.syntaxError(
                    parser.getToken(1).beginColumn - 1, "Another query starts here. Run one at a time.");
        }
        expect(SqlParserImplConstants.EOF);
        return query;
    }

    /** The list of a SELECT. Calcite's positions leave out parentheses, so the texts are found among the tokens. */
    List<Item> items(SqlSelect select) {
        int start = select.getSelectList().getParserPosition().getColumnNum();
        Token token = requireNonNull(tokens.selects().lowerEntry(start)).getValue();
        if (token.next.kind == SqlParserImplConstants.DISTINCT || token.next.kind == SqlParserImplConstants.ALL) {
            token = token.next;
        }
        List<Item> items = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            int from = token.next.beginColumn - 1;
            int depth = 0;
            do {
                token = token.next;
                depth += token.kind == SqlParserImplConstants.LPAREN
                        ? 1
                        : token.kind == SqlParserImplConstants.RPAREN ? -1 : 0;
            } while (depth > 0 || !endsItem(token, token.next));
            items.add(
                    item instanceof SqlCall named && named.getKind() == SqlKind.AS
                            ? new Item(
                                    named.operand(0),
                                    named.<SqlIdentifier>operand(1).getSimple(),
                                    "",
                                    lifted())
                            : new Item(item, null, tidy(from, token.endColumn), lifted()));
            token = token.next;
        }
        return items;
    }

    private static boolean endsItem(Token last, Token next) {
        return ITEM_ENDS.contains(next.kind) && last.kind != SqlParserImplConstants.DISTINCT;
    }

    /** The word that stands before a position, in lower case. */
    String wordBefore(SqlParserPos position) {
        return lexemes.get(firstLexemeFrom(position.getColumnNum() - 1) - 1).key();
    }

    private int firstLexemeFrom(int offset) {
        int found = Collections.binarySearch(
                lexemes, new Lexeme(Lexeme.Kind.END, "", offset), Comparator.comparingInt(Lexeme::start));
        return found < 0 ? -found - 1 : found;
    }

    private SqlNode parse(Production production) {
        Token first = parser.getToken(1);
        try {
            return production.read();
        } catch (ParseException e) {
            throw unexpected(e.currentToken == null ? first : e.currentToken.next);
        } catch (CalciteContextException e) {
            throw fragment.syntaxError(Math.max(0, e.getPosColumn() - 1), "This is not a valid " + subject() + ".");
        }
    }

    private String subject() {
        return fragment.isQuery() ? "query" : "expression";
    }

    private <T> List<T> separated(Supplier<T> member) {
        List<T> members = new ArrayList<>();
        do {
            members.add(member.get());
        } while (accept(SqlParserImplConstants.COMMA));
        expect(SqlParserImplConstants.EOF);
        return members;
    }

    /** Unless the text says otherwise, null is the least value. */
    private OrderItem orderItem() {
        Item item = item(unused -> null);
        boolean descending = !acceptWord("asc") && acceptWord("desc");
        if (!acceptWord("nulls")) {
            return new OrderItem(item, descending, !descending);
        }
        boolean first = acceptWord("first");
        if (!first && !acceptWord("last")) {
            throw fragment.syntaxError(parser.getToken(1).beginColumn - 1, "Expected FIRST or LAST after NULLS.");
        }
        return new OrderItem(item, descending, first);
    }

    private boolean acceptWord(String word) {
        return parser.getToken(1).image.equalsIgnoreCase(word) && accept(SqlParserImplConstants.IDENTIFIER);
    }

    private Item item(AliasSyntax aliases) {
        Token first = parser.getToken(1);
        SqlNode expression = parse(parser::SelectExpression);
        String text = tidy(first.beginColumn - 1, parser.token.endColumn);
        return new Item(expression, aliases.read(this), text, tokens.lifted());
    }

    private @Nullable String alias() {
        if (accept(SqlParserImplConstants.AS)) {
            expect(SqlParserImplConstants.IDENTIFIER);
        } else if (!accept(SqlParserImplConstants.IDENTIFIER)) {
            return null;
        }
        return parser.token.image;
    }

    private boolean accept(int kind) {
        if (parser.getToken(1).kind != kind) {
            return false;
        }
        parser.getNextToken();
        return true;
    }

    private void expect(int kind) {
        if (!accept(kind)) {
            throw unexpected(parser.getToken(1));
        }
    }

    private Problem unexpected(Token token) {
        if (token.kind == SqlParserImplConstants.EOF) {
            return fragment.syntaxError(
                    token.beginColumn - 1,
                    "The " + subject() + " ends too soon. Check for a missing operand, ) or END.");
        }
        return fragment.syntaxError(
                token.beginColumn - 1,
                "The " + subject() + " cannot go on from \"" + token.image
                        + "\". Check its operands, commas and parentheses; a name with spaces needs `backticks`.");
    }

    /** The text between two offsets with single spaces, no comments, and function names in lower case. */
    private String tidy(int start, int end) {
        StringBuilder text = new StringBuilder();
        int previousEnd = start;
        for (int index = firstLexemeFrom(start); lexemes.get(index).start() < end; index++) {
            Lexeme lexeme = lexemes.get(index);
            boolean function =
                    lexeme.kind() == Lexeme.Kind.WORD && lexemes.get(index + 1).is("(");
            text.append(lexeme.start() > previousEnd ? " " : "").append(function ? lexeme.key() : lexeme.name());
            previousEnd = lexeme.end();
        }
        return text.toString();
    }

    private interface Production {
        SqlNode read() throws ParseException;
    }

    private interface AliasSyntax {
        @Nullable
        String read(FragmentParser parser);
    }
}
