package io.millrace.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.formats.Parallel;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Carries staged partitions into an output that has others, and takes them out again.
 *
 * <p>Undoing removes only the files that the run wrote, and can be repeated after a crash at any point.
 */
final class PartitionMoves {
    enum Kind {
        /** The output has no such folder. */
        NEW,
        /** The output's folder gives way to ours. */
        REPLACE,
        /** Our files join those in the output's folder. */
        ADD
    }

    /**
     * One partition's way. Paths are relative to the staged data and to the output.
     *
     * @param files the names of the files that the run wrote
     */
    record Move(Kind kind, String from, String to, List<String> files) {}

    private final Store store;
    private final Path data;
    private final Path output;
    /** Replaced partitions, under their own paths so that they can be found in the trash. */
    private final Path replaced;
    /** The markers of the partitions being added to, named by the position of their move. */
    private final Path oldMarkers;

    PartitionMoves(Store store, Path staging, Path data, Path output) {
        this.store = store;
        this.data = data;
        this.output = output;
        replaced = new Path(staging, "replaced-partitions");
        oldMarkers = new Path(staging, "old-markers");
    }

    /** One line for each move. Names are escaped, since another writer's folder may hold any character. */
    static String toText(List<Move> moves) {
        StringBuilder text = new StringBuilder();
        for (Move move : moves) {
            text.append(move.kind());
            Stream.concat(Stream.of(move.from(), move.to()), move.files().stream())
                    .forEach(name -> text.append(' ').append(URLEncoder.encode(name, UTF_8)));
            text.append('\n');
        }
        return text.toString();
    }

    static List<Move> fromText(String text) {
        List<Move> moves = new ArrayList<>();
        for (String line : text.lines().toList()) {
            List<String> words = Stream.of(line.split(" ", -1))
                    .map(word -> URLDecoder.decode(word, UTF_8))
                    .toList();
            moves.add(new Move(Kind.valueOf(words.get(0)), words.get(1), words.get(2), words.subList(3, words.size())));
        }
        return moves;
    }

    /** Makes the folders in the staging folder that {@link #apply} renames into. */
    void prepare(List<Move> moves) throws IOException {
        Parallel.change(parents(replaced, moves, Kind.REPLACE), store::makeFolder);
        if (moves.stream().anyMatch(move -> move.kind() == Kind.ADD)) {
            store.makeFolder(oldMarkers);
        }
    }

    void apply(List<Move> moves) throws IOException {
        Parallel.change(parents(output, moves, Kind.NEW), store::makeFolder);
        Parallel.change(positions(moves), position -> apply(moves.get(position), position));
    }

    private void apply(Move move, int position) throws IOException {
        Path from = RealPaths.child(data, move.from());
        Path to = RealPaths.child(output, move.to());
        if (move.kind() != Kind.ADD) {
            if (move.kind() == Kind.REPLACE) {
                store.rename(to, RealPaths.child(replaced, move.to()));
            }
            store.rename(from, to);
            return;
        }
        if (store.exists(marker(to))) {
            store.rename(marker(to), oldMarker(position));
        }
        for (String file : move.files()) {
            store.rename(RealPaths.child(from, file), RealPaths.child(to, file));
        }
        store.rename(marker(from), marker(to));
    }

    void undo(List<Move> moves) throws IOException {
        Parallel.change(positions(moves), position -> undo(moves.get(position), position));
        for (Path parent : parents(output, moves, Kind.NEW)) {
            for (Path folder = parent; folder.depth() > output.depth(); folder = folder.getParent()) {
                store.deleteIfEmpty(folder);
            }
        }
    }

    private void undo(Move move, int position) throws IOException {
        Path from = RealPaths.child(data, move.from());
        Path to = RealPaths.child(output, move.to());
        Path old = RealPaths.child(replaced, move.to());
        if (move.kind() == Kind.ADD) {
            if (!store.exists(marker(from)) && store.exists(marker(to))) {
                store.rename(marker(to), marker(from));
            }
            deleteFiles(move, to);
            if (store.exists(oldMarker(position)) && store.exists(to) && !store.exists(marker(to))) {
                store.rename(oldMarker(position), marker(to));
            }
            return;
        }
        // Our folder has arrived, and has not been taken out yet. What others have put there since stays.
        if (!store.exists(from) && store.exists(to) && (move.kind() == Kind.NEW || store.exists(old))) {
            Set<String> ours = new HashSet<>(move.files());
            ours.add(OutputContent.SUCCESS);
            if (store.list(to).stream()
                    .allMatch(entry -> ours.contains(entry.getPath().getName()))) {
                store.rename(to, from);
            } else {
                deleteFiles(move, to);
            }
        }
        if (store.exists(old)) {
            Staging.restore(store, old, to);
        }
    }

    /** Call once the moves are committed. */
    void trashReplaced() throws IOException {
        if (store.exists(replaced)) {
            store.moveToTrash(replaced);
        }
    }

    private void deleteFiles(Move move, Path folder) throws IOException {
        for (String file : move.files()) {
            store.delete(RealPaths.child(folder, file));
        }
    }

    private Path oldMarker(int position) {
        return new Path(oldMarkers, Integer.toString(position));
    }

    private static Path marker(Path folder) {
        return new Path(folder, OutputContent.SUCCESS);
    }

    private static List<Integer> positions(List<Move> moves) {
        return IntStream.range(0, moves.size()).boxed().toList();
    }

    private static List<Path> parents(Path root, List<Move> moves, Kind kind) {
        return moves.stream()
                .filter(move -> move.kind() == kind)
                .map(move -> move.to().substring(0, move.to().lastIndexOf('/') + 1))
                .distinct()
                .map(parent -> RealPaths.child(root, parent))
                .toList();
    }
}
