package io.millrace.formats.parquet.read;

import static io.millrace.formats.parquet.read.Thrift.required;

import io.millrace.columnar.type.DataType;
import io.millrace.columnar.type.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Turns the flattened schema tree of a footer into top-level columns. */
final class FileSchema {
    private static final int MAX_DEPTH = 200;

    private record Node(SchemaElement element, List<Node> children) {
        boolean isLeaf() {
            return children.isEmpty() && element.isSetType();
        }

        boolean isRepeated() {
            return element.getRepetition_type() == FieldRepetitionType.REPEATED;
        }
    }

    private final Iterator<SchemaElement> elements;
    private final Writer writer;
    private final List<FileColumn> columns = new ArrayList<>();
    private int leaves;

    FileSchema(List<SchemaElement> flattened, Writer writer) {
        this.elements = flattened.iterator();
        this.writer = writer;
        int count = nextElement().getNum_children();
        for (int i = 0; i < count; i++) {
            int firstLeaf = leaves;
            Node node = nextNode(1);
            boolean flat = node.isLeaf() && !node.isRepeated();
            Field field = field(node);
            columns.add(
                    flat
                            ? new FileColumn(
                                    field,
                                    firstLeaf,
                                    LeafTypes.of(node.element(), writer),
                                    LeafTypes.describe(node.element()))
                            : new FileColumn(
                                    field, firstLeaf, null, field.type().toString()));
        }
    }

    List<FileColumn> columns() {
        return columns;
    }

    /** The number of chunks in each row group. */
    int leaves() {
        return leaves;
    }

    private SchemaElement nextElement() {
        MalformedException.check(elements.hasNext(), "the schema ends early");
        return elements.next();
    }

    private Node nextNode(int depth) {
        MalformedException.check(depth <= MAX_DEPTH, "the schema nests more than " + MAX_DEPTH + " deep");
        Node node = new Node(nextElement(), new ArrayList<>());
        for (int i = 0; i < node.element().getNum_children(); i++) {
            node.children().add(nextNode(depth + 1));
        }
        if (node.isLeaf()) {
            leaves++;
        }
        return node;
    }

    private Field field(Node node) {
        return new Field(required(node.element().getName()), node.isRepeated() ? listOf(type(node)) : type(node));
    }

    /** The type of one occurrence of a node. */
    private DataType type(Node node) {
        SchemaElement element = node.element();
        if (node.isLeaf()) {
            StoredColumn stored = LeafTypes.of(element, writer);
            return stored == null ? DataType.BINARY : stored.type();
        }
        if (node.children().size() == 1 && node.children().get(0).isRepeated()) {
            Node entry = node.children().get(0);
            ConvertedType converted = element.getConverted_type();
            boolean logical = element.isSetLogicalType();
            boolean map = converted == ConvertedType.MAP
                    || converted == ConvertedType.MAP_KEY_VALUE
                    || (logical && required(element.getLogicalType()).isSetMAP());
            if (map && entry.children().size() == 2) {
                Field key = new Field("key", field(entry.children().get(0)).type());
                Field value = new Field("value", field(entry.children().get(1)).type());
                return DataType.nested(DataType.Kind.MAP, List.of(key, value));
            }
            if (map
                    || converted == ConvertedType.LIST
                    || (logical && required(element.getLogicalType()).isSetLIST())) {
                return listOf(elementType(required(element.getName()), entry));
            }
        }
        return DataType.nested(
                DataType.Kind.STRUCT, node.children().stream().map(this::field).toList());
    }

    /** Older writers made the repeated node the element itself, where the standard form wraps the element in it. */
    private DataType elementType(String listName, Node repeated) {
        String name = required(repeated.element().getName());
        boolean wraps = repeated.children().size() == 1
                && !repeated.children().get(0).isRepeated()
                && !name.equals("array")
                && !name.equals(listName + "_tuple");
        return type(wraps ? repeated.children().get(0) : repeated);
    }

    private static DataType listOf(DataType element) {
        return DataType.nested(DataType.Kind.LIST, List.of(new Field("element", element)));
    }
}
