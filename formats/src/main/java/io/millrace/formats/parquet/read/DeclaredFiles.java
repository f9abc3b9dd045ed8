package io.millrace.formats.parquet.read;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.DeclaredColumn;
import io.millrace.formats.Parallel;
import io.millrace.formats.Widening;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files as a table's log declares their columns: those that a file lacks are null, and those that the
 * table lacks are ignored. It reads each footer once, and only when the file is asked for.
 */
public final class DeclaredFiles {
    /** A file of the table. */
    public record Member(Path path, @Nullable DeletedRows deleted) {}

    private final Configuration conf;
    private final String name;
    private final Schema schema;
    private final Map<Integer, String> storedNamesById = new HashMap<>();
    private final Storage storage;
    private final Footers shared;
    private final Map<Path, ParquetFile> footers = new ConcurrentHashMap<>();
    private final Map<FileSchema, int[]> positions = new ConcurrentHashMap<>();

    /** @param matchesById whether a file's field ids, where it has them, count instead of its names */
    public DeclaredFiles(Configuration conf, String name, List<DeclaredColumn> columns, boolean matchesById) {
        this.conf = conf;
        this.name = name;
        this.schema = DeclaredColumn.storedSchema(columns);
        this.storage = new Storage(conf);
        this.shared = new Footers(conf);
        if (matchesById) {
            DeclaredColumn.withFields(columns).forEach(field -> storedNamesById.put(field.id(), field.storedName()));
        }
    }

    /** The files as a table with the declared columns, under their stored names. */
    public ParquetTable table(List<Member> members) throws IOException {
        return new ParquetTable(conf, name, schema, read(members), shared);
    }

    /** What each file's footer says of its rows. */
    public List<FileStatistics> statistics(List<Path> files) throws IOException {
        List<FileStatistics> statistics = new ArrayList<>();
        for (TableFile file :
                read(files.stream().map(path -> new Member(path, null)).toList())) {
            statistics.add(FileStatistics.of(file, schema));
        }
        return statistics;
    }

    private List<TableFile> read(List<Member> members) throws IOException {
        if (members.isEmpty()) {
            return List.of();
        }

        return Parallel.map(members, Parallel.threadsAt(members.get(0).path()), member -> {
            ParquetFile footer = footers.get(member.path());
            if (footer == null) {
                FileStatus status = status(member.path());
                footer = ParquetFile.read(storage, status, shared, this::nameByIds);
                footers.put(member.path(), footer);
            }
            int[] inFile = positions.computeIfAbsent(footer.schema(), stored -> match(stored.schema(), member.path()));
            return new TableFile(footer, column -> inFile[column], member.deleted());
        });
    }

    private FileStatus status(Path file) throws IOException {
        try {
            return storage.status(file);
        } catch (FileNotFoundException missing) {
            throw new MillraceException(
                    ErrorCode.CORRUPT_FILE,
                    "The log of " + name + " names " + file + ", which is gone. If vacuum removed it, read a later"
                            + " version; otherwise restore the file.",
                    missing);
        }
    }

    private void nameByIds(SchemaElement element) {
        if (!storedNamesById.isEmpty() && element.isSetField_id()) {
            element.setName(storedNamesById.getOrDefault(element.getField_id(), "field " + element.getField_id()));
        }
    }

    private int[] match(Schema stored, Path file) {
        DataType declaredRow = schema.asStruct();
        DataType storedRow = stored.asStruct();
        int[] inFile = new int[schema.size()];
        for (int column = 0; column < inFile.length; column++) {
            inFile[column] = Widening.counterpart(declaredRow, column, storedRow);
            Field declared = schema.field(column);
            if (inFile[column] >= 0
                    && !Widening.canRead(stored.field(inFile[column]).type(), declared.type())) {
                throw new MillraceException(
                        ErrorCode.SCHEMA_MISMATCH,
                        "Column \"" + declared.name() + "\" is " + declared.type() + " in the log of " + name
                                + " but " + stored.field(inFile[column]).type() + " in " + file
                                + ". Restore the file, or write the table again.");
            }
        }
        return inFile;
    }
}
