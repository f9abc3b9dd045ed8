package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Reads the jars inside {@code millrace.jar} where they are. They lie between its last entry and its central directory,
 * so {@code hadoop jar} does not unpack them, and one index of all their entries spares opening each.
 *
 * <p>After the jars come the index, its offset and {@link #MAGIC}. The index has the number of jars, the fields of each
 * {@link Jar}, and then a row of {@link #COLUMNS} integers for each entry. Rows are in the order of their hashes, and then
 * of preference. Offsets count from the start of the file.
 */
public final class Libraries {
    public static final int MAGIC = 0x4d4c4942;

    /** The size of a zip file's last record when it has no comment, and the place in it of the directory's offset. */
    public static final int END_BYTES = 22;

    public static final int END_DIRECTORY_OFFSET = 16;

    /** The hash code of the name under which the entry is asked for. */
    public static final int HASH = 0;

    public static final int JAR = 1;

    /** The Java release that an entry of a multi-release jar needs, or 0. */
    public static final int RELEASE = 2;

    /** Where that name is spelt, at the end of the name in the entry's local header. */
    public static final int NAME_OFFSET = 3;

    public static final int NAME_BYTES = 4;
    public static final int METHOD = 5;
    public static final int DATA_OFFSET = 6;
    public static final int DATA_BYTES = 7;
    public static final int SIZE = 8;
    public static final int CHECKSUM = 9;
    public static final int COLUMNS = 10;

    /** {@code version} is the manifest's {@code Implementation-Version}, or empty. */
    record Jar(String name, String version, int offset, int bytes, int checksum) {}

    private final File path;

    /** Unlike a channel, this stays open when a thread that reads it is interrupted. */
    private final RandomAccessFile file;

    private final int release = Runtime.version().feature();
    private final List<Jar> jars = new ArrayList<>();
    private final int[] rows;

    private Libraries(File path, RandomAccessFile file, byte[] index) throws IOException {
        this.path = path;
        this.file = file;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(index));
        for (int left = in.readInt(); left > 0; left--) {
            jars.add(new Jar(in.readUTF(), in.readUTF(), in.readInt(), in.readInt(), in.readInt()));
        }
        int rowBytes = in.available();
        rows = new int[rowBytes / Integer.BYTES];
        ByteBuffer.wrap(index, index.length - rowBytes, rowBytes).asIntBuffer().get(rows);
    }

    /** Returns null if the jar holds no libraries. Otherwise it stays open. */
    static @Nullable Libraries in(File jar) throws IOException {
        RandomAccessFile file = new RandomAccessFile(jar, "r");
        int directory = ByteBuffer.wrap(read(file, file.length() - END_BYTES, END_BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt(END_DIRECTORY_OFFSET);
        int indexEnd = directory - 2 * Integer.BYTES;
        if (directory > 2 * Integer.BYTES && directory < file.length()) {
            ByteBuffer trailer = ByteBuffer.wrap(read(file, indexEnd, 2 * Integer.BYTES));
            int index = trailer.getInt();
            if (trailer.getInt() == MAGIC) {
                return new Libraries(jar, file, read(file, index, indexEnd - index));
            }
        }
        file.close();
        return null;
    }

    List<Jar> jars() {
        return jars;
    }

    /** The entries of this name, in the order of the jars and at most one from each. */
    List<Integer> find(String name) throws IOException {
        List<Integer> found = new ArrayList<>();
        int hash = name.hashCode();
        int lastJar = -1;
        for (int row = firstRowFrom(hash); row < rows.length && rows[row + HASH] == hash; row += COLUMNS) {
            if (jarOf(row) != lastJar && rows[row + RELEASE] <= release && isNamed(row, name)) {
                found.add(row);
                lastJar = jarOf(row);
            }
        }
        return found;
    }

    /** The place in {@link #jars} of an entry's jar. */
    int jarOf(int entry) {
        return rows[entry + JAR];
    }

    byte[] content(int entry) throws IOException {
        byte[] data = read(rows[entry + DATA_OFFSET], rows[entry + DATA_BYTES]);
        return checked(
                rows[entry + METHOD] == ZipEntry.STORED ? data : inflate(data, rows[entry + SIZE]),
                rows[entry + CHECKSUM]);
    }

    byte[] content(Jar jar) throws IOException {
        return checked(read(jar.offset(), jar.bytes()), jar.checksum());
    }

    private int firstRowFrom(int hash) {
        int low = 0;
        int high = rows.length / COLUMNS;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (rows[middle * COLUMNS + HASH] < hash) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * COLUMNS;
    }

    private boolean isNamed(int row, String name) throws IOException {
        String spelt = new String(read(rows[row + NAME_OFFSET], rows[row + NAME_BYTES]), UTF_8);
        if (spelt.hashCode() != rows[row + HASH]) {
            throw damaged();
        }
        return spelt.equals(name);
    }

    private byte[] inflate(byte[] data, int size) throws IOException {
        Inflater inflater = new Inflater(true);
        try {
            byte[] content = new byte[size];
            inflater.setInput(data);
            inflater.inflate(content);
            return content;
        } catch (DataFormatException e) {
            throw damaged();
        } finally {
            inflater.end();
        }
    }

    private byte[] checked(byte[] content, int expected) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(content, 0, content.length);
        if ((int) checksum.getValue() != expected) {
            throw damaged();
        }
        return content;
    }

    private IOException damaged() {
        return new IOException(path + " is damaged, or was overwritten while in use.");
    }

    private byte[] read(long offset, int length) throws IOException {
        try {
            return read(file, offset, length);
        } catch (EOFException e) {
            throw damaged();
        }
    }

    private static byte[] read(RandomAccessFile file, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        synchronized (file) {
            file.seek(offset);
            file.readFully(bytes);
        }
        return bytes;
    }
}
