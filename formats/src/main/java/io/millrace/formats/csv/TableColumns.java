package io.millrace.formats.csv;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.core.ErrorCode;
import io.millrace.core.MillraceException;
import io.millrace.formats.MergedSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** The columns of all the files, matched by header name or else by position, with the types that the user gave. */
final class TableColumns {
    private final MergedSchema merged;
    private final List<String> names = new ArrayList<>();
    private final Map<Integer, DataType> givenTypes = new HashMap<>();

    /** Each column's place in the merged schema. */
    private final List<Integer> places = new ArrayList<>();

    /** {@code lead} is the header of the first file with records. */
    TableColumns(List<FileStatus> files, List<Header> headers, Header lead, Schema given) {
        List<String> leadNames = lead.isEmptyFile()
                ? given.names()
                : lead.names().isEmpty()
                        ? Header.namesOf(Collections.nCopies(lead.layout().columns(), ""))
                        : lead.names();
        Map<List<String>, Schema> distinct = new HashMap<>();
        List<Schema> schemas = new ArrayList<>();
        for (int file = 0; file < files.size(); file++) {
            Header header = headers.get(file);
            check(files.get(file), header, lead);
            schemas.add(distinct.computeIfAbsent(
                    header.names().isEmpty() ? leadNames : header.names(), TableColumns::untyped));
        }
        merged = new MergedSchema(files, schemas);
        List<String> found = merged.schema().names();
        List<Integer> matches =
                given.names().stream().map(merged.schema()::indexOf).toList();
        if (!matches.contains(-1) && new HashSet<>(matches).size() == given.size()) {
            places.addAll(
                    given.size() == found.size()
                            ? matches
                            : IntStream.range(0, found.size()).boxed().toList());
            for (int place : places) {
                int match = matches.indexOf(place);
                add(
                        match < 0 ? found.get(place) : given.field(match).name(),
                        match < 0 ? null : given.field(match).type());
            }
        } else if (given.size() == found.size()
                && IntStream.range(0, given.size()).allMatch(at -> matches.get(at) < 0 || matches.get(at) == at)) {
            for (Field field : given.fields()) {
                places.add(places.size());
                add(field.name(), field.type());
            }
        } else {
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "--schema has the columns " + given.names() + ", but "
                            + files.get(headers.indexOf(lead)).getPath() + " has " + found
                            + ". Give the types of some of those by their names, or all " + found.size()
                            + " columns in order.");
        }
    }

    private static void check(FileStatus file, Header header, Header lead) {
        if (lead.names().isEmpty() && !header.names().isEmpty()) {
            throw new MillraceException(
                    ErrorCode.AMBIGUOUS_INPUT,
                    file.getPath()
                            + " seems to have a header, but the first file does not. Give --no-header if no file has"
                            + " one, or --header if all have.");
        }
        if (header.names().isEmpty()
                && !header.isEmptyFile()
                && header.layout().columns() != lead.layout().columns()) {
            throw new MillraceException(
                    ErrorCode.SCHEMA_MISMATCH,
                    file.getPath() + " has no header and " + header.layout().columns()
                            + " columns, but the first file has "
                            + lead.layout().columns() + ". Read them separately.");
        }
    }

    private static Schema untyped(List<String> names) {
        return new Schema(
                names.stream().map(name -> new Field(name, DataType.STRING)).toList());
    }

    private void add(String name, @Nullable DataType type) {
        if (type != null && (type.isNested() || type.equals(DataType.NULL))) {
            throw new MillraceException(
                    ErrorCode.UNSUPPORTED,
                    "A CSV column cannot be read as " + type + ". Make " + name + " a string in --schema.");
        }
        if (type != null) {
            givenTypes.put(names.size(), type);
        }
        names.add(name);
    }

    List<String> names() {
        return names;
    }

    @Nullable
    DataType givenType(int column) {
        return givenTypes.get(column);
    }

    /** A column's place in the records of a file, or a negative number if the file lacks it. */
    int field(int file, int column) {
        return merged.position(file, places.get(column));
    }
}
