package io.millrace.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.Libraries;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipInputStream;

/** Writes jars and their index as {@link Libraries} reads them. */
final class LibrariesWriter {
    private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/(\\d+)/(?!META-INF/)");

    /** An entry of a jar: its name, and the offset of its header in the jar's central directory. */
    private record Entry(String name, int header) {}

    private final DataOutputStream out;
    private final int start;
    private final ByteArrayOutputStream jarTable = new ByteArrayOutputStream();
    private final List<int[]> rows = new ArrayList<>();
    private int jars;

    /** {@code start} is the number of bytes that the file already has. */
    LibrariesWriter(OutputStream out, int start) {
        this.out = new DataOutputStream(new BufferedOutputStream(out));
        this.start = start;
    }

    void add(String name, byte[] jar) throws IOException {
        ByteBuffer zip = ByteBuffer.wrap(jar).order(ByteOrder.LITTLE_ENDIAN);
        List<Entry> entries = entries(name, zip);
        Attributes manifest = manifest(zip, entries);
        boolean multiRelease = Boolean.parseBoolean(manifest.getValue(Attributes.Name.MULTI_RELEASE));
        for (Entry entry : entries) {
            rows.add(row(zip, entry, multiRelease));
        }
        CRC32 checksum = new CRC32();
        checksum.update(jar);
        DataOutputStream table = new DataOutputStream(jarTable);
        table.writeUTF(name);
        table.writeUTF(Objects.requireNonNullElse(manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION), ""));
        table.writeInt(offset());
        table.writeInt(jar.length);
        table.writeInt((int) checksum.getValue());
        out.write(jar);
        jars++;
    }

    /** Returns the number of bytes that the file then has. */
    int finish() throws IOException {
        int index = offset();
        out.writeInt(jars);
        jarTable.writeTo(out);
        rows.sort(Comparator.<int[]>comparingInt(row -> row[Libraries.HASH])
                .thenComparingInt(row -> row[Libraries.JAR])
                .thenComparingInt(row -> -row[Libraries.RELEASE]));
        for (int[] row : rows) {
            for (int value : row) {
                out.writeInt(value);
            }
        }
        out.writeInt(index);
        out.writeInt(Libraries.MAGIC);
        out.flush();
        return offset();
    }

    private int offset() {
        return Math.addExact(start, out.size());
    }

    /** The JDK does not tell where an entry is. The numbers here and below are from APPNOTE.TXT, section 4.3. */
    private static List<Entry> entries(String jar, ByteBuffer zip) throws IOException {
        int end = zip.limit() - Libraries.END_BYTES;
        while (zip.getInt(end) != 0x06054b50) {
            end--;
        }
        List<Entry> entries = new ArrayList<>();
        int header = zip.getInt(end + Libraries.END_DIRECTORY_OFFSET);
        while (header < end) {
            if (zip.getInt(header) != 0x02014b50) {
                throw new IOException(jar + " is not a plain zip file.");
            }
            int nameBytes = zip.getChar(header + 28);
            String name = new String(zip.array(), zip.arrayOffset() + header + 46, nameBytes, UTF_8);
            if (!name.endsWith("/")) {
                entries.add(new Entry(name, header));
            }
            header += 46 + nameBytes + zip.getChar(header + 30) + zip.getChar(header + 32);
        }
        return entries;
    }

    private static int localHeader(ByteBuffer zip, Entry entry) {
        return zip.getInt(entry.header() + 42);
    }

    private static Attributes manifest(ByteBuffer zip, List<Entry> entries) throws IOException {
        for (Entry entry : entries) {
            if (entry.name().equals(JarFile.MANIFEST_NAME)) {
                int local = localHeader(zip, entry);
                try (ZipInputStream in = new ZipInputStream(
                        new ByteArrayInputStream(zip.array(), zip.arrayOffset() + local, zip.limit() - local))) {
                    in.getNextEntry();
                    return new Manifest(in).getMainAttributes();
                }
            }
        }
        return new Attributes();
    }

    private int[] row(ByteBuffer zip, Entry entry, boolean multiRelease) {
        int[] row = new int[Libraries.COLUMNS];
        Matcher versioned = VERSIONED.matcher(entry.name());
        int prefix = 0;
        if (multiRelease && versioned.lookingAt()) {
            prefix = versioned.end();
            row[Libraries.RELEASE] = Integer.parseInt(versioned.group(1));
        }
        int local = localHeader(zip, entry);
        int name = offset() + local + 30;
        int nameBytes = zip.getChar(local + 26);
        row[Libraries.HASH] = entry.name().substring(prefix).hashCode();
        row[Libraries.JAR] = jars;
        row[Libraries.NAME_OFFSET] = name + prefix;
        row[Libraries.NAME_BYTES] = nameBytes - prefix;
        row[Libraries.METHOD] = zip.getChar(entry.header() + 10);
        row[Libraries.DATA_OFFSET] = name + nameBytes + zip.getChar(local + 28);
        row[Libraries.DATA_BYTES] = zip.getInt(entry.header() + 20);
        row[Libraries.SIZE] = zip.getInt(entry.header() + 24);
        row[Libraries.CHECKSUM] = zip.getInt(entry.header() + 16);
        return row;
    }
}
