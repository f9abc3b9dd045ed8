package io.millrace.server;

import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.SqlInfoBuilder;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.VectorSchemaRoot;

/** What tools are told of our SQL. The JDBC driver fails on a question without an answer, so each has one. */
final class Dialect {
    /** A limit of 0 stands for none. */
    private static final long NONE = 0;

    private static final int SEARCHABLE = 3;

    private Dialect() {}

    static boolean knows(int question) {
        return FlightSql.SqlInfo.forNumber(question) != null;
    }

    static List<Map<String, Object>> types(IntPredicate wanted) {
        return Stream.of(
                        Map.entry("boolean", Types.BIT),
                        Map.entry("tinyint", Types.TINYINT),
                        Map.entry("smallint", Types.SMALLINT),
                        Map.entry("int", Types.INTEGER),
                        Map.entry("bigint", Types.BIGINT),
                        Map.entry("float", Types.REAL),
                        Map.entry("double", Types.DOUBLE),
                        Map.entry("decimal", Types.DECIMAL),
                        Map.entry("string", Types.VARCHAR),
                        Map.entry("binary", Types.VARBINARY),
                        Map.entry("date", Types.DATE),
                        Map.entry("timestamp", Types.TIMESTAMP),
                        Map.entry("timestamp_ntz", Types.TIMESTAMP))
                .filter(type -> wanted.test(type.getValue()))
                .sorted(Map.Entry.comparingByValue())
                .map(type -> Map.<String, Object>of(
                        "type_name",
                        type.getKey(),
                        "data_type",
                        type.getValue(),
                        "sql_data_type",
                        type.getValue(),
                        "nullable",
                        1,
                        "case_sensitive",
                        type.getValue() == Types.VARCHAR,
                        "searchable",
                        SEARCHABLE,
                        "fixed_prec_scale",
                        false))
                .toList();
    }

    static SqlInfoBuilder describe() {
        return limits(grammar(server(new SqlInfoBuilder())));
    }

    private static String version(Class<?> type) {
        return Objects.requireNonNullElse(type.getPackage().getImplementationVersion(), "unknown");
    }

    private static SqlInfoBuilder server(SqlInfoBuilder info) {
        return info.withFlightSqlServerName("Millrace")
                .withFlightSqlServerVersion(version(Dialect.class))
                .withFlightSqlServerArrowVersion(version(VectorSchemaRoot.class))
                .withFlightSqlServerReadOnly(true)
                .withFlightSqlServerSql(true)
                .withFlightSqlServerSubstrait(false)
                .withFlightSqlServerSubstraitMinVersion("")
                .withFlightSqlServerSubstraitMaxVersion("")
                .withFlightSqlServerTransaction(FlightSql.SqlSupportedTransaction.SQL_SUPPORTED_TRANSACTION_NONE)
                .withFlightSqlServerCancel(true)
                .withFlightSqlServerBulkIngestion(false)
                .withFlightSqlServerBulkIngestionTransaction(false)
                .withFlightSqlServerStatementTimeout(0)
                .withFlightSqlServerTransactionTimeout(0)
                .withSqlDdlCatalog(false)
                .withSqlDdlSchema(false)
                .withSqlDdlTable(false)
                .withSqlTransactionsSupported(false)
                .withSqlDefaultTransactionIsolation(0)
                .withSqlSupportedTransactionsIsolationLevels(
                        FlightSql.SqlTransactionIsolationLevel.SQL_TRANSACTION_NONE)
                .withSqlDataDefinitionCausesTransactionCommit(false)
                .withSqlDataDefinitionsInTransactionsIgnored(false)
                .withSqlSavepointsSupported(false)
                .withSqlBatchUpdatesSupported(false)
                .withSqlSelectForUpdateSupported(false)
                .withSqlStoredProceduresSupported(false)
                .withSqlStoredFunctionsUsingCallSyntaxSupported(false)
                .withSqlLocatorsUpdateCopy(false)
                .withSqlSupportsIntegrityEnhancementFacility(false)
                .withSqlSupportedPositionedCommands()
                .withSqlSchemasSupportedActions()
                .withSqlCatalogsSupportedActions()
                .withSqlSupportedResultSetTypes(FlightSql.SqlSupportedResultSetType.SQL_RESULT_SET_TYPE_FORWARD_ONLY)
                .withSqlAllTablesAreSelectable(true);
    }

    private static SqlInfoBuilder grammar(SqlInfoBuilder info) {
        FlightSql.SqlSupportedCaseSensitivity anyCase =
                FlightSql.SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_CASE_INSENSITIVE;
        return info.withSqlIdentifierQuoteChar("\"")
                .withSqlIdentifierCase(anyCase)
                .withSqlQuotedIdentifierCase(anyCase)
                .withSqlSearchStringEscape("\\")
                .withSqlExtraNameCharacters("")
                .withSqlSchemaTerm("schema")
                .withSqlCatalogTerm("")
                .withSqlProcedureTerm("")
                .withSqlCatalogAtStart(true)
                .withSqlNullOrdering(FlightSql.SqlNullOrdering.SQL_NULLS_SORTED_LOW)
                .withSqlNullPlusNullIsNull(true)
                .withSqlSupportsColumnAliasing(true)
                .withSqlSupportsTableCorrelationNames(true)
                .withSqlSupportsDifferentTableCorrelationNames(false)
                .withSqlSupportsExpressionsInOrderBy(true)
                .withSqlSupportsOrderByUnrelated(true)
                .withSqlSupportsLikeEscapeClause(true)
                .withSqlSupportsNonNullableColumns(false)
                .withSqlCorrelatedSubqueriesSupported(true)
                .withSqlNamedParametersSupported(false)
                .withSqlSupportedGroupBy(
                        FlightSql.SqlSupportedGroupBy.SQL_GROUP_BY_UNRELATED,
                        FlightSql.SqlSupportedGroupBy.SQL_GROUP_BY_BEYOND_SELECT)
                .withSqlSupportedGrammar(FlightSql.SupportedSqlGrammar.SQL_MINIMUM_GRAMMAR)
                .withSqlAnsi92SupportedLevel(FlightSql.SupportedAnsi92SqlGrammarLevel.ANSI92_ENTRY_SQL)
                .withSqlSubQueriesSupported(
                        FlightSql.SqlSupportedSubqueries.SQL_SUBQUERIES_IN_COMPARISONS,
                        FlightSql.SqlSupportedSubqueries.SQL_SUBQUERIES_IN_EXISTS,
                        FlightSql.SqlSupportedSubqueries.SQL_SUBQUERIES_IN_INS)
                .withSqlSupportedUnions(
                        FlightSql.SqlSupportedUnions.SQL_UNION, FlightSql.SqlSupportedUnions.SQL_UNION_ALL)
                .withSqlOuterJoinSupportLevel(FlightSql.SqlOuterJoinsSupportLevel.SQL_FULL_OUTER_JOINS)
                // These lists are of functions in JDBC's escape syntax, which is not read.
                .withSqlNumericFunctions(new String[0])
                .withSqlStringFunctions(new String[0])
                .withSqlSystemFunctions(new String[0])
                .withSqlDatetimeFunctions(new String[0])
                .withSqlSupportsConvert(Map.of())
                .withSqlKeywords(new String[0]);
    }

    private static SqlInfoBuilder limits(SqlInfoBuilder info) {
        return info.withSqlMaxStatementLength(Query.MAX_BYTES)
                .withSqlMaxBinaryLiteralLength(NONE)
                .withSqlMaxCharLiteralLength(NONE)
                .withSqlMaxColumnNameLength(NONE)
                .withSqlMaxColumnsInGroupBy(NONE)
                .withSqlMaxColumnsInIndex(NONE)
                .withSqlMaxColumnsInOrderBy(NONE)
                .withSqlMaxColumnsInSelect(NONE)
                .withSqlMaxColumnsInTable(NONE)
                .withSqlMaxConnections(NONE)
                .withSqlMaxCursorNameLength(NONE)
                .withSqlMaxIndexLength(NONE)
                .withSqlDbSchemaNameLength(NONE)
                .withSqlMaxProcedureNameLength(NONE)
                .withSqlMaxCatalogNameLength(NONE)
                .withSqlMaxRowSize(NONE)
                .withSqlMaxRowSizeIncludesBlobs(true)
                .withSqlMaxStatements(NONE)
                .withSqlMaxTableNameLength(NONE)
                .withSqlMaxTablesInSelect(NONE)
                .withSqlMaxUsernameLength(NONE);
    }
}
