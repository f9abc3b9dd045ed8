package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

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
    private static final Set<String> SEPARATORS = Set.of(
            "substring from", "substring for", "substr from", "substr for", "position in", "trim from", "extract from");
    private static final Map<String, String> TRIMS = Map.of("both", "trim", "leading", "ltrim", "trailing", "rtrim");

    private final Fragment fragment;
    private final List<Lexeme> lexemes;
    private final List<Lifted> lifted = new ArrayList<>();
    /** The function that each open parenthesis calls, or an empty string. */
    private final Deque<String> enclosing = new ArrayDeque<>();

    private final NavigableMap<Integer, Token> selects = new TreeMap<>();
    private final Token head = new Token();
    private final @Nullable QueryWords queryWords;
    private Token tail = head;
    private int positionalParameters;
    private int next;
    private Lexeme current;
    private boolean operandDue = true;

    GrammarTokens(Fragment fragment, List<Lexeme> lexemes) {
        this.fragment = fragment;
        this.lexemes = lexemes;
        this.current = lexemes.get(0);
        this.queryWords = fragment.isQuery() ? new QueryWords(this) : null;
        while (take().kind() != Lexeme.Kind.END) {
            try {
                if (queryWords != null && queryWords.handle(operandDue)) {
                    continue;
                }
                if (operandDue) {
                    operand();
                } else {
                    afterOperand();
                }
            } catch (MillraceException e) {
                throw new Problem(e.code(), position(), e.detail());
            }
        }
        if (queryWords != null) {
            queryWords.endClause();
        }
        emit(SqlParserImplConstants.EOF);
        tail.next = tail;
    }

    /** A token that stands before the first. The chain never ends, so the parser needs no lexer. */
    Token head() {
        return head;
    }

    /** What each parameter stands for, in order. */
    List<Lifted> lifted() {
        return lifted;
    }

    /** Each SELECT, by its position. */
    NavigableMap<Integer, Token> selects() {
        return selects;
    }

    private void operand() {
        operandDue = false;
        switch (current.kind()) {
            case NUMBER -> lift(Literals.number(current.text()));
            case STRING -> lift(Literals.quoted(current.text()));
            case PARAMETER -> parameter();
            case SYMBOL -> symbolBeforeOperand();
            default -> {
                if (tail.kind == SqlParserImplConstants.DOT || tail.kind == SqlParserImplConstants.AS) {
                    emit(SqlParserImplConstants.IDENTIFIER);
                } else {
                    wordBeforeOperand();
                }
            }
        }
    }

    private void parameter() {
        if (!fragment.isQuery()) {
            throw fragment.syntaxError(
                    current.start(), "Only the sql command takes a parameter such as \"" + current.text() + "\".");
        }
        String name = current.text().substring(1);
        lift(new Lifted.Parameter(name.isEmpty() ? Integer.toString(++positionalParameters) : name));
    }

    private void symbolBeforeOperand() {
        if (current.is("-") && peek(0).kind() == Lexeme.Kind.NUMBER) {
            // The sign belongs to the number, so that -2147483648 is an int.
            lift(Literals.number("-" + lexemes.get(next++).text()));
        } else if (current.is("*")) {
            emit(SqlParserImplConstants.STAR);
        } else {
            symbol();
        }
    }

    private void wordBeforeOperand() {
        String word = current.key();
        if (word.equals("null")) {
            lift(new Expr.Literal(null, DataType.NULL));
        } else if (word.equals("true") || word.equals("false")) {
            lift(new Expr.Literal(word.equals("true"), DataType.BOOLEAN));
        } else if (word.equals("not")) {
            operator(SqlParserImplConstants.NOT);
        } else if (word.equals("case") && startsOperand(peek(0))) {
            operator(SqlParserImplConstants.CASE);
        } else if (word.equals("when") && tail.kind == SqlParserImplConstants.CASE) {
            operator(SqlParserImplConstants.WHEN);
        } else if (word.equals("distinct") && tail.kind == SqlParserImplConstants.LPAREN && startsOperand(peek(0))) {
            operator(SqlParserImplConstants.DISTINCT);
        } else if (word.equals("select") && tail.kind == SqlParserImplConstants.LPAREN && startsOperand(peek(0))) {
            throw new MillraceException(ErrorCode.UNSUPPORTED, "Subqueries need the sql command. Use that, or a join.");
        } else if (TYPED_LITERALS.contains(word) && peek(0).kind() == Lexeme.Kind.STRING) {
            lift(typedLiteral(
                    Literals.type(word), Literals.quoted(lexemes.get(next++).text())));
        } else if (word.equals("interval") && startsInterval()) {
            lift(interval());
        } else {
            emit(SqlParserImplConstants.IDENTIFIER);
            if (peek(0).is("(")) {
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
        return peek(0).kind() == Lexeme.Kind.STRING || peek(0).kind() == Lexeme.Kind.NUMBER || amountLength() > 0;
    }

    /** How many lexemes spell the amount that comes next, or 0 unless a unit follows them. */
    private int amountLength() {
        int sign = peek(0).is("-") || peek(0).is("+") ? 1 : 0;
        Lexeme.Kind kind = peek(sign).kind();
        boolean amount = kind == Lexeme.Kind.NUMBER || kind == Lexeme.Kind.STRING;
        return amount && Intervals.isUnit(peek(sign + 1).key()) ? sign + 1 : 0;
    }

    private Lifted interval() {
        if (amountLength() == 0) {
            return Intervals.parse(unquoted(lexemes.get(next++)));
        }
        StringBuilder text = new StringBuilder();
        for (int length = amountLength(); length > 0; length = amountLength()) {
            for (int part = 0; part < length; part++) {
                text.append(unquoted(lexemes.get(next++)));
            }
            text.append(' ').append(lexemes.get(next++).text()).append(' ');
        }
        return Intervals.parse(text.toString());
    }

    private static String unquoted(Lexeme lexeme) {
        return lexeme.kind() == Lexeme.Kind.STRING
                ? String.valueOf(Literals.quoted(lexeme.text()).value())
                : lexeme.text();
    }

    private void openCall(String function) {
        Token name = tail;
        take();
        open(function);
        boolean unitFirst = function.equals("extract") ? peek(1).is("from") : startsWithUnit(function);
        if (unitFirst) {
            lift(Literals.string(unquoted(take()).toUpperCase(Locale.ROOT)));
            operandDue = false;
            name.image =
                    function.equals("extract") ? function : function.endsWith("add") ? "timestampadd" : "timestampdiff";
        } else if (function.equals("trim")) {
            if (TRIMS.containsKey(peek(0).key()) && startsOperand(peek(1))) {
                name.image = TRIMS.get(take().key());
            }
            if (peek(0).is("from") && startsOperand(peek(1))) {
                take();
            }
        }
    }

    /** Whether the call has three arguments, the first a bare word, as in {@code timestampadd(DAY, 1, t)}. */
    private boolean startsWithUnit(String function) {
        if (!UNIT_FIRST.contains(function) || peek(0).kind() != Lexeme.Kind.WORD || !peek(1).is(",")) {
            return false;
        }
        for (int ahead = 2, depth = 0; depth >= 0 && peek(ahead).kind() != Lexeme.Kind.END; ahead++) {
            depth += peek(ahead).is("(") ? 1 : peek(ahead).is(")") ? -1 : 0;
            if (depth == 0 && peek(ahead).is(",")) {
                return true;
            }
        }
        return false;
    }

    private void afterOperand() {
        String function = enclosing();
        if (current.kind() == Lexeme.Kind.SYMBOL) {
            symbol();
        } else if (current.kind() != Lexeme.Kind.WORD && current.kind() != Lexeme.Kind.QUOTED) {
            throw fragment.syntaxError(
                    current.start(), "Expected an operator or a comma before " + current.text() + ".");
        } else if (separatesArguments()) {
            operator(SqlParserImplConstants.COMMA);
        } else if (current.is("as") && (function.equals("cast") || function.equals("try_cast"))) {
            operator(SqlParserImplConstants.COMMA);
            castTarget();
        } else if (current.is("filter") && peek(0).is("(")) {
            filter();
        } else if (current.is("over") && peek(0).is("(")) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED, "Window functions need the sql command. Use that, or top --per.");
        } else {
            wordAfterOperand();
        }
    }

    private void filter() {
        emit(SqlParserImplConstants.FILTER);
        take();
        symbol();
        if (!take().is("where")) {
            throw fragment.syntaxError(current.start(), "Write this as FILTER (WHERE condition).");
        }
        operator(SqlParserImplConstants.WHERE);
    }

    private void wordAfterOperand() {
        switch (current.key()) {
            case "and" -> operator(SqlParserImplConstants.AND);
            case "or" -> operator(SqlParserImplConstants.OR);
            case "in" -> operator(SqlParserImplConstants.IN);
            case "between" -> operator(SqlParserImplConstants.BETWEEN);
            case "like" -> operator(SqlParserImplConstants.LIKE);
            case "ilike" -> operator(SqlParserImplConstants.ILIKE);
            case "rlike", "regexp" -> operator(SqlParserImplConstants.RLIKE);
            case "escape" -> operator(SqlParserImplConstants.ESCAPE);
            case "when" -> operator(SqlParserImplConstants.WHEN);
            case "then" -> operator(SqlParserImplConstants.THEN);
            case "else" -> operator(SqlParserImplConstants.ELSE);
            case "as" -> operator(SqlParserImplConstants.AS);
            case "div" -> infix(SqlParserImplConstants.STAR, "div");
            case "not" -> emit(SqlParserImplConstants.NOT);
            case "end" -> emit(SqlParserImplConstants.END);
            case "is" -> predicate();
            default -> emit(SqlParserImplConstants.IDENTIFIER);
        }
    }

    private void predicate() {
        emit(SqlParserImplConstants.IS);
        if (take().is("not")) {
            emit(SqlParserImplConstants.NOT);
            take();
        }
        if (current.is("distinct") && peek(0).is("from")) {
            take();
            distinctFrom();
            return;
        }
        emit(
                switch (current.key()) {
                    case "null", "unknown" -> SqlParserImplConstants.NULL;
                    case "true" -> SqlParserImplConstants.TRUE;
                    case "false" -> SqlParserImplConstants.FALSE;
                    default ->
                        throw fragment.syntaxError(
                                current.start(), "Expected NULL, TRUE, FALSE or DISTINCT FROM after IS.");
                });
    }

    private void distinctFrom() {
        emit(SqlParserImplConstants.DISTINCT);
        operator(SqlParserImplConstants.FROM);
    }

    private void castTarget() {
        StringBuilder name = new StringBuilder(take().key());
        if (peek(0).is("(")) {
            do {
                name.append(peek(0).text());
            } while (peek(0).kind() != Lexeme.Kind.END && !lexemes.get(next++).is(")"));
        }
        lift(new Lifted.Type(Literals.type(name.toString())));
        operandDue = false;
    }

    private void symbol() {
        switch (current.text()) {
            case "(" -> open("");
            case ";" -> emit(SqlParserImplConstants.SEMICOLON);
            case ")" -> {
                enclosing.poll();
                suffix(SqlParserImplConstants.RPAREN);
            }
            case "<=>" -> {
                emit(SqlParserImplConstants.IS);
                emit(SqlParserImplConstants.NOT);
                distinctFrom();
            }
            case "||" -> infix(SqlParserImplConstants.PLUS, "concat");
            case "=", "==" -> operator(SqlParserImplConstants.EQ);
            case "<>", "!=" -> operator(SqlParserImplConstants.NE);
            case "<" -> operator(SqlParserImplConstants.LT);
            case "<=" -> operator(SqlParserImplConstants.LE);
            case ">" -> operator(SqlParserImplConstants.GT);
            case ">=" -> operator(SqlParserImplConstants.GE);
            case "+" -> operator(SqlParserImplConstants.PLUS);
            case "-" -> operator(SqlParserImplConstants.MINUS);
            case "*" -> operator(SqlParserImplConstants.STAR);
            case "/" -> operator(SqlParserImplConstants.SLASH);
            case "%" -> operator(SqlParserImplConstants.PERCENT_REMAINDER);
            case "!" -> operator(SqlParserImplConstants.NOT);
            case "," -> operator(SqlParserImplConstants.COMMA);
            default -> operator(SqlParserImplConstants.DOT);
        }
    }

    private void infix(int samePrecedence, String function) {
        emit(samePrecedence);
        lift(new Lifted.Infix(function));
        operator(samePrecedence);
    }

    private void lift(Expr.Literal literal) {
        lift(new Lifted.Value(literal));
    }

    private void lift(Lifted value) {
        lifted.add(value);
        emit(SqlParserImplConstants.HOOK);
    }

    boolean liftWord(Lifted.Word word) {
        lift(word);
        operandDue = false;
        return true;
    }

    /** The function whose parentheses are the innermost open ones, or an empty string. */
    String enclosing() {
        return enclosing.isEmpty() ? "" : enclosing.element();
    }

    int depth() {
        return enclosing.size();
    }

    /** Whether the current word stands for a comma, as FROM does in SUBSTRING. */
    boolean separatesArguments() {
        return SEPARATORS.contains(enclosing() + " " + current.key());
    }

    /** The kind of the last token. Before the first, it is that of the end. */
    int last() {
        return tail.kind;
    }

    void open(String function) {
        enclosing.push(function);
        operator(SqlParserImplConstants.LPAREN);
    }

    /** Emits a token that no operand follows. */
    void suffix(int kind) {
        emit(kind);
        operandDue = false;
    }

    void operator(int kind) {
        emit(kind);
        operandDue = true;
    }

    void emit(int kind) {
        SqlParserPos position = position();
        Token token = new Token();
        token.kind = kind;
        token.image = current.name();
        token.beginLine = position.getLineNum();
        token.endLine = position.getEndLineNum();
        token.beginColumn = position.getColumnNum();
        token.endColumn = position.getEndColumnNum();
        if (kind == SqlParserImplConstants.SELECT) {
            selects.put(token.beginColumn, token);
        }
        tail.next = token;
        tail = token;
    }

    private SqlParserPos position() {
        return fragment.position(current.start(), peek(-1).end());
    }

    Lexeme take() {
        current = peek(0);
        next++;
        return current;
    }

    Lexeme peek(int ahead) {
        return lexemes.get(Math.min(next + ahead, lexemes.size() - 1));
    }
}
