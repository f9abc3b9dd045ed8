package io.millrace.jobs.sql;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.expr.Expressions;
import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.combiners.AggregateCall;
import io.millrace.core.ErrorCode;
import io.millrace.formats.Table;
import io.millrace.jobs.plan.PlanNode;
import io.millrace.skewjoin.JoinType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns Calcite's operators into plan nodes, from the top down, keeping only the columns that something reads. */
final class Lowering {
    private Lowering() {}

    static PlanNode lower(RelNode root, List<String> names) {
        PlanNode plan = lower(root, ImmutableBitSet.range(names.size()));
        return Projects.of(plan, Projects.columns(plan), names);
    }

    /** A node that returns just the needed columns, in their order. */
    private static PlanNode lower(RelNode node, ImmutableBitSet needed) {
        if (node instanceof TableScan scan) {
            return new PlanNode.Read(table(scan), needed.toList(), null);
        }
        if (node instanceof Filter filter) {
            return filter(filter, needed);
        }
        if (node instanceof Project project) {
            List<RexNode> expressions =
                    needed.toList().stream().map(project.getProjects()::get).toList();
            Input input = Input.of(project.getInput(), Rexes.columns(expressions));
            return Projects.of(
                    input.plan, expressions.stream().map(input::lower).toList());
        }
        return node instanceof Join join ? join(join, needed) : aggregate((Aggregate) node, needed);
    }

    private static PlanNode filter(Filter filter, ImmutableBitSet needed) {
        Input input = Input.of(filter.getInput(), needed.union(Rexes.columns(filter.getCondition())));
        PlanNode source = input.plan;
        if (filter.getInput() instanceof TableScan scan) {
            source = new PlanNode.Read(table(scan), input.columns.toList(), skipFilter(table(scan), filter));
        }
        return Projects.pick(new PlanNode.Filter(source, input.lower(filter.getCondition())), input.places(needed));
    }

    /** A reader may try the condition on statistics, so it gets only the parts that cannot fail. */
    private static @Nullable Expr skipFilter(Table table, Filter filter) {
        Schema schema = table.schema();
        return and(Rexes.conjuncts(filter.getCondition()).stream()
                        .map(conjunct -> Rexes.lower(conjunct, column -> Projects.column(schema, column.getIndex())))
                        .filter(conjunct -> !Failures.canFail(conjunct)))
                .orElse(null);
    }

    private static PlanNode aggregate(Aggregate aggregate, ImmutableBitSet needed) {
        int keyCount = aggregate.getGroupCount();
        ImmutableBitSet kept = needed.union(ImmutableBitSet.range(Math.max(1, keyCount)));
        List<org.apache.calcite.rel.core.AggregateCall> keptCalls = kept.toList().stream()
                .skip(keyCount)
                .map(column -> aggregate.getAggCallList().get(column - keyCount))
                .toList();
        ImmutableBitSet.Builder read = aggregate.getGroupSet().rebuild();
        keptCalls.forEach(call -> read.addAll(call.getArgList()));
        Input input = Input.of(aggregate.getInput(), read.build());

        List<Integer> keys = input.places(aggregate.getGroupSet());
        keys.forEach(key -> Keys.requireFlat(Projects.column(input.schema, key), "--by", SqlParserPos.ZERO));
        List<Field> fields = new ArrayList<>(input.schema.select(keys).fields());
        List<AggregateCall> calls = new ArrayList<>();
        for (var kind : keptCalls) {
            AggregateCall call = ((AggregateOperator) kind.getAggregation())
                    .lower(kind.getArgList().stream().map(input::column).toList());
            calls.add(call);
            fields.add(new Field(call.toString(), Types.fromCalcite(kind.getType())));
        }
        return Projects.pick(
                new PlanNode.Aggregate(input.plan, keys, calls, new Schema(fields)),
                needed.toList().stream().map(kept::indexOf).toList());
    }

    private static PlanNode join(Join join, ImmutableBitSet needed) {
        int leftWidth = join.getLeft().getRowType().getFieldCount();
        List<RexNode> leftKeys = new ArrayList<>();
        List<RexNode> rightKeys = new ArrayList<>();
        List<DataType> keyTypes = new ArrayList<>();
        List<RexNode> extras = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(join.getCondition())) {
            KeyPair pair = KeyPair.of(conjunct, leftWidth).orElse(null);
            if (pair == null) {
                extras.add(conjunct);
                continue;
            }
            leftKeys.add(pair.left());
            rightKeys.add(Rexes.remap(pair.right(), column -> column - leftWidth));
            keyTypes.add(Expressions.commonType(List.of(
                            Types.fromCalcite(pair.left().getType()),
                            Types.fromCalcite(pair.right().getType())))
                    .orElseThrow(() -> new Problem(
                            ErrorCode.TYPE_MISMATCH,
                            Rexes.position(conjunct),
                            "These keys have no type in common. Cast one to the type of the other.")));
        }
        ImmutableBitSet read = needed.union(Rexes.columns(extras));
        ImmutableBitSet leftRead = read.intersect(ImmutableBitSet.range(leftWidth));
        Side left = Side.of(join.getLeft(), leftRead, leftKeys, keyTypes);
        Side right = Side.of(join.getRight(), read.except(leftRead).shift(-leftWidth), rightKeys, keyTypes);

        List<Field> fields = new ArrayList<>(left.plan.schema().fields());
        List<Integer> places = new ArrayList<>(left.output);
        right.output.forEach(column -> places.add(fields.size() + column));
        fields.addAll(right.plan.schema().fields());
        Schema both = new Schema(fields);
        List<Integer> output =
                needed.toList().stream().map(read::indexOf).map(places::get).toList();
        Optional<Expr> condition = and(extras.stream()
                .map(extra -> Rexes.lower(
                        extra, column -> Projects.column(both, places.get(read.indexOf(column.getIndex()))))));
        return new PlanNode.Join(
                left.plan,
                right.plan,
                JoinType.valueOf(join.getJoinType().name()),
                left.keys,
                right.keys,
                condition.orElse(null),
                output,
                both.select(output));
    }

    private static Optional<Expr> and(Stream<Expr> conditions) {
        return conditions.reduce((first, second) -> Expressions.call("and", List.of(first, second)));
    }

    private static Table table(TableScan scan) {
        return scan.getTable().unwrapOrThrow(CatalogTable.class).table();
    }

    /** A lowered input, which holds some of the columns of Calcite's operator. */
    private record Input(PlanNode plan, Schema schema, ImmutableBitSet columns) {
        static Input of(RelNode node, ImmutableBitSet columns) {
            PlanNode plan = Lowering.lower(node, columns);
            return new Input(plan, plan.schema(), columns);
        }

        Expr.ColumnRef column(int original) {
            return Projects.column(schema, columns.indexOf(original));
        }

        List<Integer> places(ImmutableBitSet originals) {
            return originals.toList().stream().map(columns::indexOf).toList();
        }

        Expr lower(RexNode expression) {
            return Rexes.lower(expression, column -> column(column.getIndex()));
        }
    }

    /** An input of a join, with its keys computed and cast. */
    private record Side(PlanNode plan, List<Integer> keys, List<Integer> output) {
        static Side of(RelNode node, ImmutableBitSet needed, List<RexNode> keys, List<DataType> keyTypes) {
            Input input = Input.of(node, needed.union(Rexes.columns(keys)));
            List<Expr> output =
                    needed.toList().stream().<Expr>map(input::column).toList();
            List<Expr> castKeys = new ArrayList<>();
            for (RexNode key : keys) {
                castKeys.add(Expressions.cast(input.lower(key), keyTypes.get(castKeys.size())));
            }
            // Plain columns keep their order, so that a side with plain keys needs no projection.
            List<Expr> all = Stream.concat(output.stream(), castKeys.stream())
                    .distinct()
                    .sorted(Comparator.comparingInt(expression ->
                            expression instanceof Expr.ColumnRef column ? column.index() : Integer.MAX_VALUE))
                    .toList();
            return new Side(
                    Projects.of(input.plan, all),
                    castKeys.stream().map(all::indexOf).toList(),
                    output.stream().map(all::indexOf).toList());
        }
    }
}
