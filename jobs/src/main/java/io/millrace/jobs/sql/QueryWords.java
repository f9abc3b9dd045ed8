package io.millrace.jobs.sql;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ALL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ASC;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BETWEEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CROSS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CUBE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CURRENT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DESC;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DISTINCT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EQ;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXCEPT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXISTS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FETCH;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FIRST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FOLLOWING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GROUP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GROUPING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HAVING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IGNORE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.INNER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.INTERSECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.JOIN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LAST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LEFT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIMIT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NATURAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULLS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OFFSET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ON;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ONLY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ORDER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OUTER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OVER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.PARTITION;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.PRECEDING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUALIFY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RANGE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RESPECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RIGHT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROLLUP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROW;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROWS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SETS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SOME;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNBOUNDED;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNION;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.USING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.VALUES;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHERE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WINDOW;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WITH;

import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Recognises the keywords of a whole query by their neighbours, so that few words need quotes to serve as names. */
final class QueryWords {
    private static final Map<String, Integer> JOIN_WORDS = Map.of(
            "natural", NATURAL, "inner", INNER, "cross", CROSS, "left", LEFT, "right", RIGHT, "full", FULL, "outer",
            OUTER);
    private static final Map<String, Integer> BEFORE_OPERAND = Map.of(
            "select",
            SELECT,
            "from",
            FROM,
            "where",
            WHERE,
            "having",
            HAVING,
            "qualify",
            QUALIFY,
            "on",
            ON,
            "union",
            UNION,
            "intersect",
            INTERSECT,
            "except",
            EXCEPT,
            "minus",
            EXCEPT);
    private static final Set<Integer> SET_OPERATORS = Set.of(UNION, INTERSECT, EXCEPT);
    private static final Set<Integer> COMPARISONS = Set.of(EQ, NE, LT, LE, GT, GE);
    private static final Set<String> UNSUPPORTED = Set.of(
            "pivot (",
            "unpivot (",
            "tablesample (",
            "lateral view",
            "lateral (",
            "within group",
            "sort by",
            "cluster by",
            "distribute by",
            "with recursive",
            "exclude current",
            "exclude group",
            "exclude ties");

    /** Stands on the stack of parentheses for those of a window. */
    private static final String WINDOW_PARENTHESES = "over";

    private final TokenChain tokens;

    /** The keyword of the current clause at each depth of parentheses. VALUES is there only if we enclosed it. */
    private final Map<Integer, Integer> clauses = new HashMap<>();

    QueryWords(TokenChain tokens) {
        this.tokens = tokens;
    }

    /** Handles the current lexeme if it has a meaning of its own in a query. */
    boolean handle(boolean operandDue) {
        Lexeme lexeme = tokens.peek(-1);
        if (lexeme.is(")")) {
            endClause();
        }
        if (lexeme.is("(") && (tokens.last() == OVER || (tokens.last() == AS && isIn(WINDOW)))) {
            tokens.open(WINDOW_PARENTHESES);
            return true;
        }
        if (lexeme.kind() != Lexeme.Kind.WORD || tokens.last() == DOT || tokens.last() == AS) {
            return false;
        }
        if (!operandDue && isIn(VALUES)) {
            endClause();
        }
        if (UNSUPPORTED.contains(lexeme.key() + " " + next())) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    (lexeme.key() + (next().equals("(") ? "" : " " + next())).toUpperCase(Locale.ROOT)
                            + " is not supported. See docs/sql.md for what is.");
        }
        String word = lexeme.key();
        if (tokens.enclosing().equals(WINDOW_PARENTHESES) && inWindow(word, operandDue)) {
            return true;
        }
        return operandDue ? beforeOperand(word) : afterOperand(word) || join();
    }

    /** Call it before the end of the text, too. */
    void endClause() {
        if (isIn(VALUES)) {
            tokens.emit(RPAREN);
        }
        clauses.remove(tokens.depth());
    }

    private boolean beforeOperand(String word) {
        int last = tokens.last();
        boolean startsQuery =
                last == EOF || last == LPAREN || last == ALL || last == DISTINCT || SET_OPERATORS.contains(last);
        return switch (word) {
            case "select" -> clause(SELECT);
            case "from" -> keyword(FROM);
            case "with" ->
                startsQuery && !next().equals(")") && (peek(1).equals("as") || peek(1).equals("(")) && keyword(WITH);
            case "values" -> startsQuery ? next().equals("(") && keyword(VALUES) : values(last);
            case "distinct" -> (last == SELECT || SET_OPERATORS.contains(last)) && keyword(DISTINCT);
            case "exists" -> next().equals("(") && keyword(EXISTS);
            case "any", "some" -> isQuantifier(last) && keyword(SOME);
            case "all" ->
                (last == BY && isIn(GROUP))
                        ? tokens.liftWord(Lifted.Word.ALL)
                        : (isQuantifier(last) || last == SELECT || SET_OPERATORS.contains(last)) && keyword(ALL);
            case "rollup", "cube" -> isIn(GROUP) && next().equals("(") && keyword(word.equals("cube") ? CUBE : ROLLUP);
            case "grouping" -> next().equals("sets") && groupingSets();
            default -> false;
        };
    }

    private boolean isQuantifier(int last) {
        return COMPARISONS.contains(last) && next().equals("(") && (peek(1).equals("select") || peek(1).equals("with"));
    }

    private boolean groupingSets() {
        keywords(GROUPING, SETS);
        clauses.put(tokens.depth() + 1, GROUP);
        return true;
    }

    /** Calcite wants parentheses around a VALUES in FROM, and Spark does not. */
    private boolean values(int last) {
        if ((last != FROM && last != JOIN) || !next().equals("(")) {
            return false;
        }
        tokens.emit(LPAREN);
        return clause(VALUES);
    }

    private boolean afterOperand(String word) {
        Integer kind = BEFORE_OPERAND.get(word);
        if (kind != null) {
            return !tokens.separatesArguments() && clause(kind);
        }
        boolean count =
                tokens.peek(0).kind() == Lexeme.Kind.NUMBER || tokens.peek(0).kind() == Lexeme.Kind.PARAMETER;
        return switch (word) {
            case "group", "order" -> next().equals("by") && clause(word.equals("group") ? GROUP : ORDER) && then(BY);
            case "window" -> peek(1).equals("as") && clause(WINDOW);
            case "limit" -> count && clause(LIMIT);
            case "offset" -> count && clause(OFFSET);
            case "fetch" -> (next().equals("first") || next().equals("next")) && clause(FETCH) && then(FIRST);
            case "row", "rows" -> (isIn(OFFSET) || isIn(FETCH)) && suffix(ROWS);
            case "only" -> tokens.last() == ROWS && suffix(ONLY);
            case "using" -> next().equals("(") && keyword(USING);
            case "asc" -> suffix(ASC);
            case "desc" -> suffix(DESC);
            case "nulls" ->
                (next().equals("first") || next().equals("last"))
                        && suffix(NULLS)
                        && thenSuffix(next().equals("first") ? FIRST : LAST);
            case "ignore", "respect" ->
                next().equals("nulls") && suffix(word.equals("ignore") ? IGNORE : RESPECT) && thenSuffix(NULLS);
            case "over" -> tokens.last() != IDENTIFIER && keyword(OVER);
            case "with" ->
                isIn(GROUP) && (next().equals("rollup") || next().equals("cube")) && keyword(COMMA) && withSets();
            default -> false;
        };
    }

    private boolean withSets() {
        return tokens.liftWord(tokens.take().is("cube") ? Lifted.Word.CUBE : Lifted.Word.ROLLUP);
    }

    /** Calcite's grammar has no SEMI or ANTI. They are left out here, and looked up in the text later. */
    private boolean join() {
        int words = -1;
        while (JOIN_WORDS.containsKey(peek(words))
                || peek(words).equals("semi")
                || peek(words).equals("anti")) {
            words++;
        }
        if (!peek(words).equals("join")) {
            return false;
        }
        for (; words >= 0; words--) {
            Optional.ofNullable(JOIN_WORDS.get(peek(-1))).ifPresent(tokens::emit);
            tokens.take();
        }
        return keyword(JOIN);
    }

    private boolean inWindow(String word, boolean operandDue) {
        boolean betweenParts = !operandDue || tokens.last() == LPAREN;
        return switch (word) {
            case "partition" -> betweenParts && next().equals("by") && keywords(PARTITION, BY);
            case "order" -> betweenParts && next().equals("by") && keywords(ORDER, BY);
            case "rows", "range" ->
                betweenParts
                        && keyword(word.equals("rows") ? ROWS : RANGE)
                        && (!next().equals("between") || then(BETWEEN));
            case "unbounded" -> (next().equals("preceding") || next().equals("following")) && suffix(UNBOUNDED);
            case "current" -> next().equals("row") && suffix(CURRENT) && thenSuffix(ROW);
            case "preceding" -> !operandDue && suffix(PRECEDING);
            case "following" -> !operandDue && suffix(FOLLOWING);
            default -> false;
        };
    }

    private boolean isIn(int clause) {
        return clauses.getOrDefault(tokens.depth(), EOF) == clause;
    }

    private boolean clause(int kind) {
        clauses.put(tokens.depth(), kind);
        return keyword(kind);
    }

    /** Each of these emits a token and is true, so that it can follow its conditions. An operand is due after this. */
    private boolean keyword(int kind) {
        tokens.operator(kind);
        return true;
    }

    private boolean keywords(int first, int second) {
        return keyword(first) && then(second);
    }

    private boolean then(int kind) {
        tokens.take();
        return keyword(kind);
    }

    private boolean suffix(int kind) {
        tokens.suffix(kind);
        return true;
    }

    private boolean thenSuffix(int kind) {
        tokens.take();
        return suffix(kind);
    }

    private String next() {
        return peek(0);
    }

    private String peek(int ahead) {
        return tokens.peek(ahead).key();
    }
}
