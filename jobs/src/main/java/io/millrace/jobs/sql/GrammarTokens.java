package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Turns Spark's lexemes into the tokens of Calcite's grammar.
 *
 * <p>Calcite's own lexer reserves hundreds of words, {@code count}, {@code value} and {@code year} among them. Here a
 * word is a keyword only where a name could not stand. Literals become parameters, and the keywords inside {@code
 * CAST}, {@code EXTRACT}, {@code POSITION}, {@code SUBSTRING} and {@code TRIM} become the commas of a plain call.
 */
final class GrammarTokens {
    private static final Set<String> TYPED_LITERALS = Set.of("date", "timestamp", "timestamp_ltz", "timestamp_ntz");
    private static final Set<String> UNIT_FIRST =
            Set.of("timestampadd", "timestampdiff", "dateadd", "date_add", "datediff", "date_diff");
    private static final Map<String, String> TRIMS = Map.of("both", "trim", "leading", "ltrim", "trailing", "rtrim");

    private final Fragment fragment;
    private final TokenChain tokens;
    private int positionalParameters;

    private GrammarTokens(Fragment fragment, List<Lexeme> lexemes) {
        this.fragment = fragment;
        this.tokens = new TokenChain(fragment, lexemes);
    }

    static TokenChain of(Fragment fragment, List<Lexeme> lexemes) {
        return new GrammarTokens(fragment, lexemes).translate();
    }

    private TokenChain translate() {
        QueryWords queryWords = fragment.isQuery() ? new QueryWords(tokens) : null;
        while (tokens.take().kind() != Lexeme.Kind.END) {
            try {
                if (queryWords != null && queryWords.handle(tokens.isOperandDue())) {
                    continue;
                }
                if (tokens.isOperandDue()) {
                    operand();
                } else {
                    afterOperand();
                }
            } catch (MillraceException e) {
                throw new Problem(e.code(), tokens.position(), e.detail());
            }
        }
        if (queryWords != null) {
            queryWords.endClause();
        }
        tokens.end();
        return tokens;
    }

    private void operand() {
        tokens.operandDone();
        switch (tokens.current().kind()) {
            case NUMBER -> tokens.lift(Literals.number(tokens.current().text()));
            case STRING -> tokens.lift(Literals.quoted(tokens.current().text()));
            case PARAMETER -> parameter();
            case SYMBOL -> symbolBeforeOperand();
            default -> {
                if (tokens.last() == SqlParserImplConstants.DOT || tokens.last() == SqlParserImplConstants.AS) {
                    tokens.emit(SqlParserImplConstants.IDENTIFIER);
                } else {
                    wordBeforeOperand();
                }
            }
        }
    }

    private void parameter() {
        if (!fragment.isQuery()) {
            throw fragment.syntaxError(
                    tokens.current().start(),
                    "Only the sql command takes a parameter such as \""
                            + tokens.current().text() + "\".");
        }
        String name = tokens.current().text().substring(1);
        tokens.lift(new Lifted.Parameter(name.isEmpty() ? Integer.toString(++positionalParameters) : name));
    }

    private void symbolBeforeOperand() {
        if (tokens.current().is("-") && tokens.peek(0).kind() == Lexeme.Kind.NUMBER) {
            // The sign belongs to the number, so that -2147483648 is an int.
            tokens.lift(Literals.number("-" + tokens.skip().text()));
        } else if (tokens.current().is("*")) {
            tokens.emit(SqlParserImplConstants.STAR);
        } else {
            symbol();
        }
    }

    private void wordBeforeOperand() {
        String word = tokens.current().key();
        if (word.equals("null")) {
            tokens.lift(new Expr.Literal(null, DataType.NULL));
        } else if (word.equals("true") || word.equals("false")) {
            tokens.lift(new Expr.Literal(word.equals("true"), DataType.BOOLEAN));
        } else if (word.equals("not")) {
            tokens.operator(SqlParserImplConstants.NOT);
        } else if (word.equals("case") && startsOperand(tokens.peek(0))) {
            tokens.operator(SqlParserImplConstants.CASE);
        } else if (word.equals("when") && tokens.last() == SqlParserImplConstants.CASE) {
            tokens.operator(SqlParserImplConstants.WHEN);
        } else if (word.equals("distinct")
                && tokens.last() == SqlParserImplConstants.LPAREN
                && startsOperand(tokens.peek(0))) {
            tokens.operator(SqlParserImplConstants.DISTINCT);
        } else if (word.equals("select")
                && tokens.last() == SqlParserImplConstants.LPAREN
                && startsOperand(tokens.peek(0))) {
            throw new MillraceException(ErrorCode.UNSUPPORTED, "Subqueries need the sql command. Use that, or a join.");
        } else if (TYPED_LITERALS.contains(word) && tokens.peek(0).kind() == Lexeme.Kind.STRING) {
            tokens.lift(typedLiteral(
                    Literals.type(word), Literals.quoted(tokens.skip().text())));
        } else if (word.equals("interval") && startsInterval()) {
            tokens.lift(interval());
        } else {
            tokens.emit(SqlParserImplConstants.IDENTIFIER);
            if (tokens.peek(0).is("(")) {
                openCall(word);
            }
        }
    }

    private static boolean startsOperand(Lexeme lexeme) {
        return lexeme.kind() == Lexeme.Kind.SYMBOL ? "(-+!".contains(lexeme.text()) : lexeme.kind() != Lexeme.Kind.END;
    }

    private static Expr.Literal typedLiteral(DataType type, Expr.Literal text) {
        if (Expressions.tryCast(text, type) instanceof Expr.Literal literal && literal.value() != null) {
            return literal;
        }
        throw new MillraceException(
                ErrorCode.SYNTAX_ERROR,
                "'" + text.value() + "' is not a " + type + ". Write it like '2024-01-31"
                        + (type.equals(DataType.DATE) ? "'." : " 23:59:00'."));
    }

    private boolean startsInterval() {
        return tokens.peek(0).kind() == Lexeme.Kind.STRING
                || tokens.peek(0).kind() == Lexeme.Kind.NUMBER
                || amountLength() > 0;
    }

    /** How many lexemes spell the amount that comes next, or 0 unless a unit follows them. */
    private int amountLength() {
        int sign = tokens.peek(0).is("-") || tokens.peek(0).is("+") ? 1 : 0;
        Lexeme.Kind kind = tokens.peek(sign).kind();
        boolean amount = kind == Lexeme.Kind.NUMBER || kind == Lexeme.Kind.STRING;
        return amount && Intervals.isUnit(tokens.peek(sign + 1).key()) ? sign + 1 : 0;
    }

    private Lifted interval() {
        if (amountLength() == 0) {
            return Intervals.parse(unquoted(tokens.skip()));
        }
        StringBuilder text = new StringBuilder();
        for (int length = amountLength(); length > 0; length = amountLength()) {
            for (int part = 0; part < length; part++) {
                text.append(unquoted(tokens.skip()));
            }
            text.append(' ').append(tokens.skip().text()).append(' ');
        }
        return Intervals.parse(text.toString());
    }

    private static String unquoted(Lexeme lexeme) {
        return lexeme.kind() == Lexeme.Kind.STRING
                ? String.valueOf(Literals.quoted(lexeme.text()).value())
                : lexeme.text();
    }

    private void openCall(String function) {
        Token name = tokens.tail();
        tokens.take();
        tokens.open(function);
        boolean unitFirst = function.equals("extract") ? tokens.peek(1).is("from") : startsWithUnit(function);
        if (unitFirst) {
            tokens.lift(Literals.string(unquoted(tokens.take()).toUpperCase(Locale.ROOT)));
            tokens.operandDone();
            name.image =
                    function.equals("extract") ? function : function.endsWith("add") ? "timestampadd" : "timestampdiff";
        } else if (function.equals("trim")) {
            if (TRIMS.containsKey(tokens.peek(0).key()) && startsOperand(tokens.peek(1))) {
                name.image = TRIMS.get(tokens.take().key());
            }
            if (tokens.peek(0).is("from") && startsOperand(tokens.peek(1))) {
                tokens.take();
            }
        }
    }

    /** Whether the call has three arguments, the first a bare word, as in {@code timestampadd(DAY, 1, t)}. */
    private boolean startsWithUnit(String function) {
        if (!UNIT_FIRST.contains(function)
                || tokens.peek(0).kind() != Lexeme.Kind.WORD
                || !tokens.peek(1).is(",")) {
            return false;
        }
        for (int ahead = 2, depth = 0; depth >= 0 && tokens.peek(ahead).kind() != Lexeme.Kind.END; ahead++) {
            depth += tokens.peek(ahead).is("(") ? 1 : tokens.peek(ahead).is(")") ? -1 : 0;
            if (depth == 0 && tokens.peek(ahead).is(",")) {
                return true;
            }
        }
        return false;
    }

    private void afterOperand() {
        String function = tokens.enclosing();
        if (tokens.current().kind() == Lexeme.Kind.SYMBOL) {
            symbol();
        } else if (tokens.current().kind() != Lexeme.Kind.WORD
                && tokens.current().kind() != Lexeme.Kind.QUOTED) {
            throw fragment.syntaxError(
                    tokens.current().start(),
                    "Expected an operator or a comma before " + tokens.current().text() + ".");
        } else if (tokens.separatesArguments()) {
            tokens.operator(SqlParserImplConstants.COMMA);
        } else if (tokens.current().is("as") && (function.equals("cast") || function.equals("try_cast"))) {
            tokens.operator(SqlParserImplConstants.COMMA);
            castTarget();
        } else if (tokens.current().is("filter") && tokens.peek(0).is("(")) {
            filter();
        } else if (tokens.current().is("over") && tokens.peek(0).is("(")) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED, "Window functions need the sql command. Use that, or top --per.");
        } else {
            wordAfterOperand();
        }
    }

    private void filter() {
        tokens.emit(SqlParserImplConstants.FILTER);
        tokens.take();
        symbol();
        if (!tokens.take().is("where")) {
            throw fragment.syntaxError(tokens.current().start(), "Write this as FILTER (WHERE condition).");
        }
        tokens.operator(SqlParserImplConstants.WHERE);
    }

    private void wordAfterOperand() {
        switch (tokens.current().key()) {
            case "and" -> tokens.operator(SqlParserImplConstants.AND);
            case "or" -> tokens.operator(SqlParserImplConstants.OR);
            case "in" -> tokens.operator(SqlParserImplConstants.IN);
            case "between" -> tokens.operator(SqlParserImplConstants.BETWEEN);
            case "like" -> tokens.operator(SqlParserImplConstants.LIKE);
            case "ilike" -> tokens.operator(SqlParserImplConstants.ILIKE);
            case "rlike", "regexp" -> tokens.operator(SqlParserImplConstants.RLIKE);
            case "escape" -> tokens.operator(SqlParserImplConstants.ESCAPE);
            case "when" -> tokens.operator(SqlParserImplConstants.WHEN);
            case "then" -> tokens.operator(SqlParserImplConstants.THEN);
            case "else" -> tokens.operator(SqlParserImplConstants.ELSE);
            case "as" -> tokens.operator(SqlParserImplConstants.AS);
            case "div" -> infix(SqlParserImplConstants.STAR, "div");
            case "not" -> tokens.emit(SqlParserImplConstants.NOT);
            case "end" -> tokens.emit(SqlParserImplConstants.END);
            case "is" -> predicate();
            default -> tokens.emit(SqlParserImplConstants.IDENTIFIER);
        }
    }

    private void predicate() {
        tokens.emit(SqlParserImplConstants.IS);
        if (tokens.take().is("not")) {
            tokens.emit(SqlParserImplConstants.NOT);
            tokens.take();
        }
        if (tokens.current().is("distinct") && tokens.peek(0).is("from")) {
            tokens.take();
            distinctFrom();
            return;
        }
        tokens.emit(
                switch (tokens.current().key()) {
                    case "null", "unknown" -> SqlParserImplConstants.NULL;
                    case "true" -> SqlParserImplConstants.TRUE;
                    case "false" -> SqlParserImplConstants.FALSE;
                    default ->
                        throw fragment.syntaxError(
                                tokens.current().start(), "Expected NULL, TRUE, FALSE or DISTINCT FROM after IS.");
                });
    }

    private void distinctFrom() {
        tokens.emit(SqlParserImplConstants.DISTINCT);
        tokens.operator(SqlParserImplConstants.FROM);
    }

    private void castTarget() {
        StringBuilder name = new StringBuilder(tokens.take().key());
        if (tokens.peek(0).is("(")) {
            do {
                name.append(tokens.peek(0).text());
            } while (tokens.peek(0).kind() != Lexeme.Kind.END && !tokens.skip().is(")"));
        }
        tokens.lift(new Lifted.Type(Literals.type(name.toString())));
        tokens.operandDone();
    }

    private void symbol() {
        switch (tokens.current().text()) {
            case "(" -> tokens.open("");
            case ";" -> tokens.emit(SqlParserImplConstants.SEMICOLON);
            case ")" -> tokens.close();
            case "<=>" -> {
                tokens.emit(SqlParserImplConstants.IS);
                tokens.emit(SqlParserImplConstants.NOT);
                distinctFrom();
            }
            case "||" -> infix(SqlParserImplConstants.PLUS, "concat");
            case "=", "==" -> tokens.operator(SqlParserImplConstants.EQ);
            case "<>", "!=" -> tokens.operator(SqlParserImplConstants.NE);
            case "<" -> tokens.operator(SqlParserImplConstants.LT);
            case "<=" -> tokens.operator(SqlParserImplConstants.LE);
            case ">" -> tokens.operator(SqlParserImplConstants.GT);
            case ">=" -> tokens.operator(SqlParserImplConstants.GE);
            case "+" -> tokens.operator(SqlParserImplConstants.PLUS);
            case "-" -> tokens.operator(SqlParserImplConstants.MINUS);
            case "*" -> tokens.operator(SqlParserImplConstants.STAR);
            case "/" -> tokens.operator(SqlParserImplConstants.SLASH);
            case "%" -> tokens.operator(SqlParserImplConstants.PERCENT_REMAINDER);
            case "!" -> tokens.operator(SqlParserImplConstants.NOT);
            case "," -> tokens.operator(SqlParserImplConstants.COMMA);
            default -> tokens.operator(SqlParserImplConstants.DOT);
        }
    }

    private void infix(int samePrecedence, String function) {
        tokens.emit(samePrecedence);
        tokens.lift(new Lifted.Infix(function));
        tokens.operator(samePrecedence);
    }
}
