package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VacuumTest extends DeltaFixture {
    private void vacuumAll() {
        succeed("vacuum", table, "--retain", "0h", "--allow-short-retention");
    }

    @Test
    void keepsEveryVersionThatWasCurrentWithinTheRetention() throws IOException {
        write("k,n;a b,0", "--partition-by", "k");
        write("k,n;a b,1", "--partition-by", "k", "--mode", "overwrite");
        write("k,n;a b,2", "--partition-by", "k", "--mode", "overwrite");
        List<Path> files = dataFiles();
        for (Path file : files) {
            age(file, 100);
        }
        age(commit(0), 40);
        age(commit(1), 20);
        age(commit(2), 3);

        succeed("vacuum", table, "--retain", "30d");
        succeed("vacuum", table, "--dry-run");
        assertThat(out.toString(UTF_8)).isEqualTo("file:" + files.get(0) + "\n");
        assertThat(dataFiles()).isEqualTo(files);
        succeed("vacuum", table);
        assertThat(dataFiles()).isEqualTo(files.subList(1, 3));
        assertThat(rows("--version", "1")).containsExactly("a b,1");
        succeed("vacuum", table, "--dry-run");
        assertThat(out.toString(UTF_8)).isEmpty();

        assertFails(2, "INVALID_OPTION", "--allow-short-retention", "vacuum", table, "--retain", "167h");
        vacuumAll();
        assertThat(dataFiles()).containsExactly(files.get(2));
        assertThat(rows()).containsExactly("a b,2");
    }

    @Test
    void takesOnlyOldLitterOfItsOwnKind() throws IOException {
        write("n;1");
        Path root = Path.of(table);
        Files.createDirectories(root.resolve("inner/_delta_log"));
        Files.createSymbolicLink(root.resolve("link"), sources);
        List<Path> kept =
                List.of(root.resolve("notes.txt"), root.resolve("inner/a.parquet"), sources.resolve("a.parquet"));
        Path litter = root.resolve("failed.parquet");
        for (Path file : Stream.concat(kept.stream(), Stream.of(litter)).toList()) {
            age(Files.writeString(file, "x"), 8);
        }
        Path ofAnotherEngine = Files.writeString(root.resolve("being-written.parquet"), "x");
        vacuumAll();
        assertThat(litter).doesNotExist();
        assertThat(ofAnotherEngine).exists();
        assertThat(kept).allMatch(Files::exists);
        assertFails(2, "PATH_NOT_FOUND", "no Delta table", "vacuum", folder.toString());
    }

    @Test
    void leavesTheFilesOfAWriteInFlightHoweverOld() throws IOException {
        write("n;1");
        List<Path> movedIn = new ArrayList<>();
        Template<?> append = Millrace.convert(conf(), List.of(csv("n;2")))
                .output(new org.apache.hadoop.fs.Path(table))
                .mode(OutputMode.APPEND);
        runAround(append, () -> {
            String lease = Stream.of(new File(table).list())
                    .filter(name -> name.endsWith(".lease"))
                    .findAny()
                    .orElseThrow();
            String runId = lease.replaceAll(".*-(\\w+-\\w+)\\.lease", "$1");
            try {
                movedIn.add(Files.writeString(Path.of(table, "part-" + runId + "-000099.snappy.parquet"), "x"));
                age(movedIn.get(0), 9);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            vacuumAll();
        });
        assertThat(rows()).containsExactly("1", "2");
        assertThat(movedIn.get(0)).exists();
        vacuumAll();
        assertThat(movedIn.get(0)).doesNotExist();
    }
}
