package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** A cursor over lexemes, and the chain of Calcite's tokens that has been made of those behind it. */
final class TokenChain {
    private static final Set<String> SEPARATORS = Set.of(
            "substring from", "substring for", "substr from", "substr for", "position in", "trim from", "extract from");

    private final Fragment fragment;
    private final List<Lexeme> lexemes;
    private final List<Lifted> lifted = new ArrayList<>();
    /** The function that each open parenthesis calls, or an empty string. */
    private final Deque<String> enclosing = new ArrayDeque<>();

    private final NavigableMap<Integer, Token> selects = new TreeMap<>();
    private final Token head = new Token();
    private Token tail = head;
    private int next;
    private Lexeme current;
    private boolean operandDue = true;

    TokenChain(Fragment fragment, List<Lexeme> lexemes) {
        this.fragment = fragment;
        this.lexemes = lexemes;
        this.current = lexemes.get(0);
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

    Token tail() {
        return tail;
    }

    boolean isOperandDue() {
        return operandDue;
    }

    void operandDone() {
        operandDue = false;
    }

    void lift(Expr.Literal literal) {
        lift(new Lifted.Value(literal));
    }

    void lift(Lifted value) {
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

    void close() {
        enclosing.poll();
        suffix(SqlParserImplConstants.RPAREN);
    }

    void end() {
        emit(SqlParserImplConstants.EOF);
        tail.next = tail;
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

    SqlParserPos position() {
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

    /** The lexeme that was last taken. */
    Lexeme current() {
        return current;
    }

    /** Passes a lexeme that belongs to the current one's token. */
    Lexeme skip() {
        return lexemes.get(next++);
    }
}
