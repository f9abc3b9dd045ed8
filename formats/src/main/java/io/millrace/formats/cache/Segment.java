package io.millrace.formats.cache;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * A stretch of a remote file as a sparse local one: a table of checksums, and then each block in its place. A block is
 * present if it matches its checksum, so readers need no lock, and damage or a write under way is only a miss.
 */
final class Segment {
    /** Small, so that reading one column fetches little of its neighbours. */
    static final int BLOCK_BYTES = 16 << 10;

    static final int BLOCKS = 256;
    static final int BYTES = BLOCKS * BLOCK_BYTES;

    /** A whole page, so that blocks lie on pages too. */
    static final int TABLE_BYTES = 4096;

    private static final int ABSENT = 0;
    private static final Pattern NAME = Pattern.compile("([0-9a-f-]{36})\\.\\d+\\.segment");

    /** A segment's file, and the disk that it takes. */
    record Stored(File file, String identity, long bytes, long usedMillis) {}

    private final File file;

    Segment(Path folder, String identity, long number) {
        file = folder.resolve(identity + "." + number + ".segment").toFile();
    }

    static List<Stored> list(Path folder) throws IOException {
        List<Stored> segments = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder)) {
            for (Path path : paths) {
                File file = path.toFile();
                Matcher name = NAME.matcher(file.getName());
                if (name.matches()) {
                    segments.add(new Stored(file, name.group(1), storedBytes(file), file.lastModified()));
                }
            }
        }
        return segments;
    }

    private static long storedBytes(File file) {
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            return TABLE_BYTES
                    + BLOCK_BYTES
                            * Arrays.stream(table(in))
                                    .filter(sum -> sum != ABSENT)
                                    .count();
        } catch (IOException damagedOrGone) {
            return file.length();
        }
    }

    private static int[] table(RandomAccessFile in) throws IOException {
        byte[] bytes = new byte[BLOCKS * Integer.BYTES];
        in.readFully(bytes);
        int[] sums = new int[BLOCKS];
        ByteBuffer.wrap(bytes).asIntBuffer().get(sums);
        return sums;
    }

    /** Reads blocks from {@code first} on into the start of {@code target}, and says which of them are good, from 0. */
    BitSet read(int first, byte[] target, int length) {
        BitSet good = new BitSet();
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            int[] sums = table(in);
            for (int at = 0, block = first; at < length; at += BLOCK_BYTES, block++) {
                if (sums[block] != ABSENT) {
                    int size = Math.min(BLOCK_BYTES, length - at);
                    in.seek(place(block));
                    in.readFully(target, at, size);
                    good.set(block - first, sums[block] == checksum(block, target, at, size));
                }
            }
            file.setLastModified(System.currentTimeMillis());
        } catch (IOException absentOrDamaged) {
            // What was not found good is fetched.
        }
        return good;
    }

    /** Keeps whole blocks, of which only a file's last may be short. */
    void write(int first, byte[] bytes, int from, int length) throws IOException {
        ByteBuffer sums = ByteBuffer.allocate(blocks(length) * Integer.BYTES);
        for (int at = 0, block = first; at < length; at += BLOCK_BYTES, block++) {
            sums.putInt(checksum(block, bytes, from + at, Math.min(BLOCK_BYTES, length - at)));
        }
        try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
            // The table goes first, so that it accounts for the disk that a write which breaks off has taken.
            out.seek((long) first * Integer.BYTES);
            out.write(sums.array());
            out.seek(place(first));
            out.write(bytes, from, length);
        }
    }

    static int blocks(int length) {
        return (length + BLOCK_BYTES - 1) / BLOCK_BYTES;
    }

    private static long place(int block) {
        return TABLE_BYTES + (long) block * BLOCK_BYTES;
    }

    /** It covers the block's name too, so good bytes in the wrong place do not pass. */
    private int checksum(int block, byte[] bytes, int from, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, length);
        int sum = (int) crc.getValue() ^ (file.getName().hashCode() * BLOCKS + block);
        return sum == ABSENT ? 1 : sum;
    }
}
