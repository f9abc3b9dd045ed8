package io.millrace.history;

import io.millrace.core.PlanFacts;
import io.millrace.core.PlanFacts.ColumnUse;
import io.millrace.core.PlanFacts.Role;
import io.millrace.core.PlanFacts.TableUse;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What many runs' plans asked of one table, and the layout that would have served them. */
public final class TableUsage {
    /** A layout is not worth rewriting a table for less of its reading. */
    private static final double LEAST_WASTED_SHARE = 0.1;

    /** An equality that keeps less suggests a column with too many values for a folder each. */
    private static final double LEAST_KEPT_SHARE = 0.001;

    /** Each further column dilutes a Z-order. */
    private static final int MOST_ZORDER_COLUMNS = 3;

    private static final Pattern TOO_FINE_TYPE = Pattern.compile("(?i)(timestamp|double|float|decimal|binary).*");

    private final String table;
    private final Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> partitionColumns;
    private long scans;
    private long bytesRead;
    private long bytesWasted;

    private TableUsage(TableUse latest) {
        table = latest.table();
        partitionColumns = latest.partitionColumns();
    }

    /** One column's part in the scans. */
    public static final class Column {
        private final String name;
        private final String type;
        private final Map<Role, Long> scansByRole = new EnumMap<>(Role.class);
        private long filters;
        private long bytesWasted;
        private long bytesAvoidable;
        private long equalityRowsRead;
        private long equalityRowsKept;

        private Column(ColumnUse use) {
            name = use.column();
            type = use.type();
        }

        public String name() {
            return name;
        }

        /** The scans that filtered on it in any way. */
        public long filters() {
            return filters;
        }

        public long scans(Role role) {
            return scansByRole.getOrDefault(role, 0L);
        }

        /** Of the scans that filtered on it, perhaps among others. */
        public long bytesWasted() {
            return bytesWasted;
        }

        private void add(TableUse scan, Set<Role> roles) {
            roles.forEach(role -> scansByRole.merge(role, 1L, Long::sum));
            boolean prunable = roles.contains(Role.EQUALITY) || roles.contains(Role.RANGE);
            if (prunable || roles.contains(Role.OTHER_FILTER)) {
                filters++;
                bytesWasted += scan.bytesWasted();
            }
            if (prunable) {
                bytesAvoidable += scan.bytesWasted();
            }
            if (roles.contains(Role.EQUALITY)) {
                equalityRowsRead += scan.rowsRead();
                equalityRowsKept += scan.rowsKept();
            }
        }

        private boolean suitsFolders() {
            return type.equalsIgnoreCase("date")
                    || (!TOO_FINE_TYPE.matcher(type).matches()
                            && scans(Role.EQUALITY) > scans(Role.RANGE)
                            && equalityRowsKept >= equalityRowsRead * LEAST_KEPT_SHARE);
        }
    }

    /** Takes the latest plan first, since it knows how a table is partitioned now. The most wasteful table comes first. */
    public static List<TableUsage> of(List<PlanFacts> plans) {
        Map<String, TableUsage> tables = new TreeMap<>();
        for (PlanFacts plan : plans) {
            for (TableUse scan : plan.tables()) {
                tables.computeIfAbsent(scan.table(), name -> new TableUsage(scan))
                        .add(scan);
            }
        }
        return tables.values().stream()
                .sorted(Comparator.comparingLong(TableUsage::bytesWasted).reversed())
                .toList();
    }

    private void add(TableUse scan) {
        scans++;
        bytesRead += scan.bytesRead();
        bytesWasted += scan.bytesWasted();
        Map<Column, Set<Role>> roles = new HashMap<>();
        for (ColumnUse use : scan.columns()) {
            Column column = columns.computeIfAbsent(use.column(), name -> new Column(use));
            roles.computeIfAbsent(column, first -> EnumSet.noneOf(Role.class)).add(use.role());
        }
        roles.forEach((column, ofColumn) -> column.add(scan, ofColumn));
    }

    public String table() {
        return table;
    }

    public long scans() {
        return scans;
    }

    public long bytesRead() {
        return bytesRead;
    }

    public long bytesWasted() {
        return bytesWasted;
    }

    /** The most wasteful first, and then the most used. */
    public List<Column> columns() {
        return columns.values().stream()
                .sorted(Comparator.comparingLong(Column::bytesWasted)
                        .thenComparingLong(
                                column -> column.filters() + column.scans(Role.JOIN) + column.scans(Role.GROUP))
                        .reversed())
                .toList();
    }

    /** Empty if the table has partitions already, or no column of few values would have saved much. */
    public Optional<String> suggestedPartition() {
        return candidates()
                .filter(column -> partitionColumns.isEmpty() && column.suitsFolders())
                .map(Column::name)
                .findFirst();
    }

    public List<String> suggestedZOrder() {
        Optional<String> partition = suggestedPartition();
        return candidates()
                .map(Column::name)
                .filter(name -> !partition.equals(Optional.of(name)))
                .limit(MOST_ZORDER_COLUMNS)
                .toList();
    }

    private Stream<Column> candidates() {
        return columns.values().stream()
                .filter(column -> column.bytesAvoidable > bytesRead * LEAST_WASTED_SHARE)
                .filter(column -> partitionColumns.stream().noneMatch(column.name::equalsIgnoreCase))
                .sorted(Comparator.comparingLong(column -> -column.bytesAvoidable));
    }
}
