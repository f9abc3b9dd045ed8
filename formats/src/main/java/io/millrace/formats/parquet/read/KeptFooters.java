package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.Schema;
import io.millrace.core.ByteSize;
import io.millrace.formats.Parallel;
import io.millrace.formats.cache.FileIdentity;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Keeps the footers of whole tables between the runs of one process, for as long as a listing shows the same files. */
final class KeptFooters {
    /** Roughly what is held of a file, and of a column in one of a table's distinct schemas. */
    private static final long BYTES_PER_ITEM = ByteSize.KIB;

    /** What the footers of a table say. Any number of runs may share it. */
    record Contents(Schema schema, List<TableFile> files, Footers footers) {
        boolean isOf(List<FileStatus> listed) {
            boolean same = listed.size() == files.size();
            for (int file = 0; same && file < listed.size(); file++) {
                same = FileIdentity.isSame(files.get(file).footer().status(), listed.get(file));
            }
            return same;
        }

        long bytes() {
            return (files.size() + footers.schemaNodes()) * BYTES_PER_ITEM
                    + footers.rowGroups().bytes();
        }
    }

    /** One user's right to read the files says nothing of another's. */
    private record Key(UserGroupInformation user, String table) {}

    /** The longest unused come first. */
    private static final Map<Key, Contents> TABLES = new LinkedHashMap<>();

    private static long keptBytes;

    private KeptFooters() {}

    static Contents getOrRead(
            Configuration conf, String table, List<FileStatus> listed, Parallel.Read<List<FileStatus>, Contents> read)
            throws IOException {
        long budget = ParquetTable.KEPT_FOOTERS.get(conf).orElse(0);
        if (budget == 0 || !listed.stream().allMatch(FileIdentity::showsAnyChange)) {
            return read.apply(listed);
        }
        Key key = new Key(UserGroupInformation.getCurrentUser(), table);
        Contents kept = find(key);
        Contents contents = kept != null && kept.isOf(listed) ? kept : read.apply(listed);
        keep(key, contents, budget);
        return contents;
    }

    private static synchronized @Nullable Contents find(Key key) {
        return TABLES.get(key);
    }

    private static synchronized void keep(Key key, Contents contents, long budget) {
        Contents replaced = TABLES.remove(key);
        keptBytes -= replaced == null ? 0 : replaced.bytes();
        if (contents.bytes() > budget) {
            return;
        }
        TABLES.put(key, contents);
        keptBytes += contents.bytes();
        Iterator<Contents> oldest = TABLES.values().iterator();
        while (keptBytes > budget) {
            keptBytes -= oldest.next().bytes();
            oldest.remove();
        }
    }
}
