package io.millrace.jobs.sql;

import io.millrace.columnar.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Has Calcite validate a query, convert it to relational operators and decorrelate it. Calcite is set up with no JDBC
 * connection, simplifier or generated code.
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
        Validator validator = new Validator(catalog);
        SqlNode validated = validator.check(query, fragments);
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(Types.FACTORY));
        cluster.setMetadataQuerySupplier(NoMetadata::new);
        SqlToRelConverter.Config config = SqlToRelConverter.config()
                .withExpand(false)
                .withRemoveSortInSubQuery(false)
                .addRelBuilderConfigTransform(Converter::plain);
        RelNode converted = new SqlToRelConverter(
                        null, validator, catalog, cluster, call -> Converter::convertCall, config)
                .convertQuery(validated, false, true)
                .project();
        return hasSubquery(converted) ? Subqueries.remove(converted) : withSemiJoins(converted);
    }

    static RelBuilder.Config plain(RelBuilder.Config builder) {
        return builder.withSimplify(false).withBloat(-1).withPushJoinCondition(false);
    }

    private static boolean hasSubquery(RelNode node) {
        return (node instanceof Project project && RexUtil.SubQueryFinder.containsSubQuery(project))
                || (node instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter))
                || (node instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join))
                || node.getInputs().stream().anyMatch(Converter::hasSubquery);
    }

    /** Gives the joins that {@link SqlNodes#join} marked their type. Nulls keep the places of the right's columns. */
    static RelNode withSemiJoins(RelNode tree) {
        List<RelNode> inputs =
                tree.getInputs().stream().map(Converter::withSemiJoins).toList();
        RelNode node = inputs.equals(tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
        if (!(node instanceof Join join
                && join.getCondition() instanceof RexCall marked
                && Set.of(ScalarOperator.SEMI, ScalarOperator.ANTI).contains(marked.getOperator()))) {
            return node;
        }
        JoinRelType type = marked.getOperator().equals(ScalarOperator.SEMI) ? JoinRelType.SEMI : JoinRelType.ANTI;
        RelNode kept = join.copy(
                join.getTraitSet(), marked.getOperands().get(0), join.getLeft(), join.getRight(), type, false);
        RexBuilder rex = node.getCluster().getRexBuilder();
        List<RexNode> columns = new ArrayList<>(rex.identityProjects(kept.getRowType()));
        for (RelDataTypeField field : join.getRight().getRowType().getFieldList()) {
            columns.add(Constant.rex(rex, Terms.nullOf(Types.fromCalcite(field.getType()))));
        }
        return LogicalProject.create(kept, List.of(), columns, join.getRowType(), Set.of());
    }

    private static RexNode convertCall(SqlRexContext context, SqlCall call) {
        RexBuilder rex = context.getRexBuilder();
        if (call.getKind() == SqlKind.AS) {
            return context.convertExpression(call.operand(0));
        }
        if (call.getOperator() instanceof Parameters.Use parameter) {
            return Constant.rex(rex, parameter.apply(List.of()));
        }
        List<RexNode> operands = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            operands.add(context.convertExpression(operand));
        }
        RexNode standard = standard(rex, call, operands);
        return standard != null
                ? standard
                : rex.makeCall(
                        call.getParserPosition(),
                        context.getValidator().getValidatedNodeType(call),
                        call.getOperator(),
                        operands);
    }

    /**
     * Decorrelation must see AND, and the equalities that let one column stand for another. Those are the ones within a
     * type, unless it has both 0.0 and -0.0.
     */
    private static @Nullable RexNode standard(RexBuilder rex, SqlCall call, List<RexNode> operands) {
        List<DataType> types = operands.stream()
                .map(operand -> Types.fromCalcite(operand.getType()))
                .distinct()
                .toList();
        String name = call.getOperator().getName();
        if (types.equals(List.of(DataType.BOOLEAN)) && call.getOperator().equals(ScalarOperator.CONDITION)) {
            return operands.get(0);
        }
        RelDataType type = Types.toCalcite(DataType.BOOLEAN);
        if (types.equals(List.of(DataType.BOOLEAN)) && name.equals("and")) {
            return rex.makeCall(
                    call.getParserPosition(),
                    type,
                    SqlStdOperatorTable.AND,
                    RexUtil.flatten(operands, SqlStdOperatorTable.AND));
        }
        return name.equals("=")
                        && types.size() == 1
                        && !types.get(0).isFloating()
                        && operands.stream().anyMatch(RexFieldAccess.class::isInstance)
                ? rex.makeCall(call.getParserPosition(), type, SqlStdOperatorTable.EQUALS, operands)
                : null;
    }

    /** Says "unknown" to what the converter and the rules ask. Calcite's own handlers are compiled at run time. */
    private static final class NoMetadata extends RelMetadataQuery {
        NoMetadata() {
            super(new MetadataHandlerProvider() {
                @Override
                public <H extends MetadataHandler<?>> @Nullable H handler(Class<H> handlerClass) {
                    return null;
                }
            });
        }

        /** The binder makes each scalar subquery a lone aggregate, which needs no further check of its rows. */
        @Override
        public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns) {
            if (rel.stripped() instanceof Project || rel.stripped() instanceof Sort) {
                return areColumnsUnique(rel.stripped().getInput(0), columns);
            }
            boolean oneRow = rel.stripped() instanceof Aggregate total
                    && total.getGroupSets().equals(List.of(ImmutableBitSet.of()));
            return oneRow ? Boolean.TRUE : null;
        }

        /** Calcite prints its plans wherever the log shows debugging, as one that nobody has configured does. */
        @Override
        public Boolean isVisibleInExplain(RelNode rel, SqlExplainLevel level) {
            return true;
        }

        @Override
        public @Nullable Double getMaxRowCount(RelNode rel) {
            return null;
        }

        @Override
        public @Nullable Double getMinRowCount(RelNode rel) {
            return null;
        }

        @Override
        public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
            return RelOptPredicateList.EMPTY;
        }
    }
}
