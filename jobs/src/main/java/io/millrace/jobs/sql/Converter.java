package io.millrace.jobs.sql;

import io.millrace.core.ErrorCode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Validates a query and converts it to relational operators. Calcite is set up with no JDBC connection, operator table,
 * type coercion, simplifier or generated code.
 */
final class Converter {
    private Converter() {}

    static RelNode convert(SqlNode query, List<CatalogTable> tables, Fragments fragments) {
        CalciteSchema root = CalciteSchema.createRootSchema(false, false);
        for (CatalogTable table : tables) {
            root.add(table.alias(), table);
        }
        CalciteCatalogReader catalog = new CalciteCatalogReader(
                root, List.of(), Types.FACTORY, new CalciteConnectionConfigImpl(new Properties()));
        SqlValidator validator = new Validator(catalog);
        SqlNode validated = validate(validator, query, fragments);

        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(Types.FACTORY));
        cluster.setMetadataQuerySupplier(NoMetadata::new);
        SqlToRelConverter.Config config = SqlToRelConverter.config()
                .addRelBuilderConfigTransform(
                        builder -> builder.withSimplify(false).withBloat(-1).withPushJoinCondition(false));
        return new SqlToRelConverter(null, validator, catalog, cluster, call -> Converter::convertCall, config)
                .convertQuery(validated, false, true)
                .project();
    }

    private static SqlNode validate(SqlValidator validator, SqlNode query, Fragments fragments) {
        try {
            return validator.validate(query);
        } catch (CalciteContextException e) {
            if (!String.valueOf(e.getMessage()).endsWith("is not being grouped")) {
                throw e;
            }
            SqlParserPos position =
                    new SqlParserPos(e.getPosLine(), e.getPosColumn(), e.getEndPosLine(), e.getEndPosColumn());
            throw new Problem(
                    ErrorCode.UNKNOWN_COLUMN,
                    position,
                    "A group has no single value of \"" + fragments.textAt(position)
                            + "\". Add it to --by, or put it in an aggregate such as min.");
        }
    }

    private static RexNode convertCall(SqlRexContext context, SqlCall call) {
        if (call.getKind() == SqlKind.AS) {
            return context.convertExpression(call.operand(0));
        }
        List<RexNode> operands = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            operands.add(context.convertExpression(operand));
        }
        return context.getRexBuilder()
                .makeCall(
                        call.getParserPosition(),
                        context.getValidator().getValidatedNodeType(call),
                        call.getOperator(),
                        operands);
    }

    private static final class Validator extends SqlValidatorImpl {
        private final IdentityHashMap<SqlSelect, Boolean> aggregates = new IdentityHashMap<>();

        Validator(CalciteCatalogReader catalog) {
            super(
                    SqlOperatorTables.of(),
                    catalog,
                    Types.FACTORY,
                    SqlValidator.Config.DEFAULT.withTypeCoercionEnabled(false).withCallRewrite(false));
        }

        /** Calcite asks this for every column and searches the whole list each time, which is slow for wide tables. */
        @Override
        public boolean isAggregate(SqlSelect select) {
            return aggregates.computeIfAbsent(select, super::isAggregate);
        }
    }

    /** Says "unknown" to what the converter asks. Calcite's own handlers are compiled at run time. */
    private static final class NoMetadata extends RelMetadataQuery {
        NoMetadata() {
            super(new MetadataHandlerProvider() {
                @Override
                public <H extends MetadataHandler<?>> @Nullable H handler(Class<H> handlerClass) {
                    return null;
                }
            });
        }

        @Override
        public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns) {
            return null;
        }

        @Override
        public @Nullable Double getMaxRowCount(RelNode rel) {
            return null;
        }
    }
}
