package io.millrace.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** Parses one option's text, alone, with Calcite's grammar for expressions. */
final class FragmentParser {
    private final Fragment fragment;
    private final List<Lexeme> lexemes;
    private final GrammarTokens tokens;
    private final SqlParserImpl parser = new SqlParserImpl((SqlParserImplTokenManager) null) {
        /** The original walks the tokens to their end to list what was expected, and our chain has no end. */
        @Override
        public ParseException generateParseException() {
            ParseException failure = new ParseException();
            failure.currentToken = token;
            return failure;
        }
    };

    private FragmentParser(Fragment fragment) {
        this.fragment = fragment;
        this.lexemes = Lexeme.split(fragment);
        this.tokens = new GrammarTokens(fragment, lexemes);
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
        SqlNode expression;
        try {
            expression = parser.SelectExpression();
        } catch (ParseException e) {
            throw unexpected(e.currentToken == null ? first : e.currentToken.next);
        } catch (CalciteContextException e) {
            throw fragment.syntaxError(Math.max(0, e.getPosColumn() - 1), "This is not a valid expression.");
        }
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
                    token.beginColumn - 1, "The expression ends too soon. Check for a missing operand, ) or END.");
        }
        return fragment.syntaxError(
                token.beginColumn - 1,
                "The expression cannot go on from \"" + token.image
                        + "\". Check its operands, commas and parentheses; a name with spaces needs `backticks`.");
    }

    /** The text between two offsets with single spaces, no comments, and function names in lower case. */
    private String tidy(int start, int end) {
        StringBuilder text = new StringBuilder();
        int previousEnd = start;
        for (int index = 0; lexemes.get(index).start() < end; index++) {
            Lexeme lexeme = lexemes.get(index);
            if (lexeme.start() >= start) {
                boolean function = lexeme.kind() == Lexeme.Kind.WORD
                        && lexemes.get(index + 1).is("(");
                text.append(lexeme.start() > previousEnd ? " " : "").append(function ? lexeme.key() : lexeme.name());
                previousEnd = lexeme.end();
            }
        }
        return text.toString();
    }

    private interface AliasSyntax {
        @Nullable
        String read(FragmentParser parser);
    }
}
