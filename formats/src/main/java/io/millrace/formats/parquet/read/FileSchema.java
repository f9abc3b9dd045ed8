package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import io.millrace.columnar.type.Schema;
import io.millrace.formats.FileVersion;
import io.millrace.formats.MalformedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The flattened schema tree of a footer as top-level columns. Files that were written alike share one. */
final class FileSchema {
    private static final int MAX_DEPTH = 100;

    private record Node(SchemaElement element, List<Node> children) {
        String name() {
            return required(element.getName());
        }

        boolean isLeaf() {
            return children.isEmpty() && element.isSetType();
        }

        boolean isRepeated() {
            return element.getRepetition_type() == FieldRepetitionType.REPEATED;
        }
    }

    /** A node's dotted name, the levels of the nodes above it, and how many lists, maps and structs hold it. */
    private record Place(String path, int definition, int repetition, int depth) {
        Place ofField(Node node) {
            return new Place(path + "." + node.name(), definition, repetition, depth + 1);
        }

        Place repeated() {
            return new Place(path, definition + 1, repetition + 1, depth);
        }

        Place deeper() {
            return new Place(path, definition, repetition, depth + 1);
        }

        Place optional() {
            return new Place(path, definition + 1, repetition, depth);
        }
    }

    private final FileVersion file;
    private final List<SchemaElement> flattened;
    private final Writer writer;
    private final Schema schema;
    private final @Nullable Shape[] shapes;
    private final int[] firstLeaves;
    private final List<StoredColumn> leaves = new ArrayList<>();

    FileSchema(FileVersion file, List<SchemaElement> flattened, Writer writer) {
        this.file = file;
        this.flattened = flattened;
        this.writer = writer;
        List<Node> columns = nextNode(flattened.iterator(), 0).children();
        shapes = new Shape[columns.size()];
        firstLeaves = new int[columns.size() + 1];
        List<Field> fields = new ArrayList<>();
        for (Node column : columns) {
            Shape shape = field(column, new Place(column.name(), 0, 0, 0));
            boolean hasValues = shape != null && shape.type().kind() != DataType.Kind.NULL;
            shapes[fields.size()] = hasValues ? shape : null;
            fields.add(new Field(column.name(), shape == null ? DataType.NULL : shape.type()));
            firstLeaves[fields.size()] = leaves.size();
        }
        schema = new Schema(fields);
    }

    boolean describes(List<SchemaElement> otherElements, Writer otherWriter) {
        return writer.isSameAs(otherWriter) && flattened.equals(otherElements);
    }

    Schema schema() {
        return schema;
    }

    /** Null for a column that can hold nothing but nulls. */
    @Nullable
    Shape shape(int column) {
        return shapes[column];
    }

    /** The position of a column's first chunk in each row group. One past the last column gives the number of chunks. */
    int firstLeaf(int column) {
        return firstLeaves[column];
    }

    List<StoredColumn> leaves() {
        return leaves;
    }

    private Node nextNode(Iterator<SchemaElement> elements, int depth) {
        MalformedException.check(elements.hasNext(), "the schema ends early");
        // A list or a map takes two nodes.
        checkDepth(depth / 2);
        Node node = new Node(elements.next(), new ArrayList<>());
        for (int i = 0; i < node.element().getNum_children(); i++) {
            node.children().add(nextNode(elements, depth + 1));
        }
        return node;
    }

    private void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw file.unsupported("nests lists, maps and structs more than " + MAX_DEPTH + " deep. Flatten it.");
        }
    }

    /** Null for a group with no primitive in it, of which the file stores nothing. */
    private @Nullable Shape field(Node node, Place place) {
        if (node.isRepeated()) {
            return list(place, occurrence(node, place.repeated().deeper()));
        }
        return occurrence(
                node, node.element().getRepetition_type() == FieldRepetitionType.REQUIRED ? place : place.optional());
    }

    private @Nullable Shape occurrence(Node node, Place place) {
        checkDepth(place.depth());
        if (node.isLeaf()) {
            StoredColumn stored =
                    LeafTypes.of(node.element(), writer, place.path(), place.definition(), place.repetition());
            leaves.add(stored);
            return new Shape(stored.type(), place.definition(), List.of(), stored);
        }
        if (node.children().size() == 1 && node.children().get(0).isRepeated()) {
            ConvertedType converted = node.element().getConverted_type();
            LogicalType logical = node.element().getLogicalType();
            if (converted == ConvertedType.MAP
                    || converted == ConvertedType.MAP_KEY_VALUE
                    || (logical != null && logical.isSetMAP())) {
                return map(node.children().get(0), place);
            }
            if (converted == ConvertedType.LIST || (logical != null && logical.isSetLIST())) {
                Node entry = node.children().get(0);
                return entries(entry, wrapsElement(node, entry), place);
            }
        }
        return group(DataType.Kind.STRUCT, node, place, place);
    }

    /** Older writers made the repeated node the element itself, where the standard form wraps the element in it. */
    private static boolean wrapsElement(Node list, Node entry) {
        return entry.children().size() == 1
                && !entry.children().get(0).isRepeated()
                && !entry.name().equals("array")
                && !entry.name().equals(list.name() + "_tuple");
    }

    private @Nullable Shape entries(Node entry, boolean wrapped, Place place) {
        Place inside = place.repeated().deeper();
        return list(place, wrapped ? field(entry.children().get(0), inside) : occurrence(entry, inside));
    }

    private static @Nullable Shape list(Place place, @Nullable Shape element) {
        if (element == null) {
            return null;
        }
        DataType type = DataType.nested(DataType.Kind.LIST, List.of(new Field("element", element.type())));
        return new Shape(type, place.definition(), List.of(element), null);
    }

    /** A map without values is the list of its keys. */
    private @Nullable Shape map(Node entry, Place place) {
        return entry.children().size() == 2
                ? group(DataType.Kind.MAP, entry, place, place.repeated())
                : entries(entry, entry.children().size() == 1, place);
    }

    private @Nullable Shape group(DataType.Kind kind, Node node, Place place, Place inside) {
        List<Shape> children = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Node child : node.children()) {
            Shape shape = field(child, inside.ofField(child));
            if (shape != null) {
                String name = kind == DataType.Kind.STRUCT ? child.name() : fields.isEmpty() ? "key" : "value";
                children.add(shape);
                fields.add(new Field(name, shape.type()));
            }
        }
        if (kind == DataType.Kind.MAP && children.size() == 1) {
            return list(place, children.get(0));
        }
        return children.isEmpty() ? null : new Shape(DataType.nested(kind, fields), place.definition(), children, null);
    }
}
