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
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Arrow IPC files as one table. */
public final class ArrowTable implements FileTable {
    /** A file, and the place in it of each of the table's columns, or a negative number. */
    private record Member(ArrowFile file, IntUnaryOperator positions) {}

    private final Configuration conf;
    private final String name;
    private final Schema schema;
    private final List<Member> members;

    private ArrowTable(Configuration conf, String name, Schema schema, List<Member> members) {
        this.conf = conf;
        this.name = name;
        this.schema = schema;
        this.members = members;
    }

    /** Reads the metadata of some files, whose rows then come in this order. They carry their own types. */
    public static FileTable open(Configuration conf, String name, List<FileStatus> files, ReadOptions options)
            throws IOException {

        List<ArrowFile> read = Parallel.map(files, Parallel.threadsFor(files), file -> ArrowFile.read(conf, file));
        MergedSchema merged =
                new MergedSchema(files, read.stream().map(ArrowFile::schema).toList());
        List<Member> members = IntStream.range(0, files.size())
                .mapToObj(file -> new Member(read.get(file), column -> merged.position(file, column)))
                .toList();
        return new ArrowTable(conf, name, merged.schema(), members);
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
        return new ArrowTable(
                conf, name, schema, some.stream().map(members::get).toList());
    }

    @Override
    public Scan scan(List<Integer> columns, @Nullable Expr filter) throws IOException {
        List<FileStatus> statuses = new ArrayList<>();
        List<Piece> pieces = new ArrayList<>();
        for (Member member : members) {
            ArrowFile file = member.file();
            statuses.add(file.status());
            Piece.Source source = new Piece.Source(file.version(), file.fields(), positions(member, columns));
            for (ArrowFile.Block block : file.blocks()) {
                pieces.add(new Piece(source, block, 0, block.rows()));
            }
        }
        return new ArrowScan(conf, schema.select(columns).types(), statuses, pieces);
    }

    private static int[] positions(Member member, List<Integer> columns) {
        ArrowFile file = member.file();
        int[] positions = new int[columns.size()];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = member.positions().applyAsInt(columns.get(i));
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
