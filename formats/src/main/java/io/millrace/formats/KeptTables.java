package io.millrace.formats;

import io.millrace.formats.parquet.read.ParquetTable;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Keeps opened Parquet tables between the runs of one process, for as long as their folders hold the same files. */
final class KeptTables {
    /** One user's right to read the files says nothing of another's. */
    private record Key(UserGroupInformation user, List<String> paths, ReadOptions options) {}

    /** The longest unused come first. */
    private static final Map<Key, ListedTable> TABLES = new LinkedHashMap<>(16, 0.75f, true);

    private static long keptBytes;

    private KeptTables() {}

    static ListedTable getOrOpen(Configuration conf, List<String> paths, ReadOptions options) throws IOException {
        long budget = ParquetTable.KEPT_FOOTERS.get(conf).orElse(0);
        if (budget == 0) {
            return ListedTable.open(conf, paths, options);
        }
        Key key = new Key(UserGroupInformation.getCurrentUser(), List.copyOf(paths), options);
        ListedTable kept = find(key);
        if (kept != null && kept.isCurrent(conf)) {
            return kept;
        }
        drop(key);
        ListedTable table = ListedTable.open(conf, paths, options);
        if (table.keptBytes() <= budget) {
            keep(key, table, budget);
        }
        return table;
    }

    private static synchronized @Nullable ListedTable find(Key key) {
        return TABLES.get(key);
    }

    private static synchronized void drop(Key key) {
        ListedTable dropped = TABLES.remove(key);
        keptBytes -= dropped == null ? 0 : dropped.keptBytes();
    }

    private static synchronized void keep(Key key, ListedTable table, long budget) {
        drop(key);
        TABLES.put(key, table);
        keptBytes += table.keptBytes();
        Iterator<ListedTable> oldest = TABLES.values().iterator();
        while (keptBytes > budget) {
            keptBytes -= oldest.next().keptBytes();
            oldest.remove();
        }
    }
}
