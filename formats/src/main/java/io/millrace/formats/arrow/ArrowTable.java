package io.millrace.formats.arrow;

import io.millrace.columnar.expr.Expr;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.FileTable;
import io.millrace.formats.MergedSchema;
import io.millrace.formats.Parallel;
import io.millrace.formats.ReadOptions;
import io.millrace.formats.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Arrow IPC files as one table. */
public final class ArrowTable implements FileTable {
    private final Configuration conf;
    private final String name;
    private final List<ArrowFile> files;
    private final MergedSchema merged;
    private final Schema schema;

    /** The positions, among all the files, of those that are read. */
    private final List<Integer> chosen;

    private ArrowTable(
            Configuration conf, String name, List<ArrowFile> files, MergedSchema merged, List<Integer> chosen) {
        this.conf = conf;
        this.name = name;
        this.files = files;
        this.merged = merged;
        this.schema = merged.schema();
        this.chosen = chosen;
    }

    /** Reads the metadata of some files, whose rows then come in this order. They carry their own types. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {

        List<ArrowFile> read = Parallel.map(files, Parallel.WAITING_THREADS, file -> ArrowFile.read(conf, file));
        MergedSchema merged =
                new MergedSchema(files, read.stream().map(ArrowFile::schema).toList());
        return new ArrowTable(
                conf,
                name,
                read,
                merged,
                IntStream.range(0, files.size()).boxed().toList());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public FileTable only(List<Integer> some) {
        return new ArrowTable(conf, name, files, merged, List.copyOf(some));
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        List<FileStatus> statuses = new ArrayList<>();
        List<Piece> pieces = new ArrayList<>();
        for (int index : chosen) {
            ArrowFile file = files.get(index);
            statuses.add(file.status());
            Piece.Source source = Piece.Source.of(file, positions(index, columns));
            for (ArrowFile.Block block : file.blocks()) {
                pieces.add(new Piece(source, block, 0, block.rows()));
            }
        }
        return new ArrowScan(conf, schema.select(columns).types(), statuses, pieces);
    }

    private int[] positions(int index, List<Integer> columns) {
        ArrowFile file = files.get(index);
        int[] positions = new int[columns.size()];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = merged.position(index, columns.get(i));
            StoredField field = positions[i] < 0 ? null : file.fields().get(positions[i]);
            if (field != null && field.obstacle() != null) {
                throw new MillraceException(
                        ErrorCode.UNSUPPORTED,
                        "Column \"" + field.name() + "\" of " + file.status().getPath() + " holds Arrow's type "
                                + field.obstacle() + ", which cannot be read. Select the other columns.");
            }
        }
        return positions;
    }
}
