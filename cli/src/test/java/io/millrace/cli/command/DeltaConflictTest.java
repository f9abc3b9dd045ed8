package io.millrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.formats.FileFormat;
import io.millrace.formats.output.OutputMode;
import io.millrace.jobs.ConvertTemplate;
import io.millrace.jobs.Millrace;
import io.millrace.jobs.Template;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Another writer commits while a run's job is under way. */
@Tag("slow")
class DeltaConflictTest extends DeltaFixture {
    private ConvertTemplate writer(String lines, OutputMode mode) {
        return Millrace.convert(conf(), List.of(csv(lines)))
                .output(new Path(table))
                .format(FileFormat.DELTA)
                .mode(mode);
    }

    private void assertConflict(Template<?> template, Runnable meanwhile, String... rows) throws IOException {
        assertThatThrownBy(() -> runAround(template, meanwhile)).hasMessageStartingWith("WRITE_CONFLICT");
        assertThat(rows()).containsExactly(rows);
        int added = 0;
        for (int version = 0; version <= latest(); version++) {
            added += actions(version, "add").size();
        }
        assertThat(dataFiles()).hasSize(added);
    }

    @Test
    void backfillsOfDifferentDaysBothLandInANewTable() {
        runAround(
                writer("day,n;a,1", OutputMode.OVERWRITE).partitionBy(List.of("day")),
                () -> write("day,n;b,2", "--mode", "overwrite", "--partition-by", "day"));
        assertThat(rows()).containsExactly("a,1", "b,2");
    }

    @Test
    void anAppendSurvivesNewColumnsButNotOthers() throws IOException {
        write("n,s;1,a");
        runAround(writer("n,s;2,b", OutputMode.APPEND), () -> append("n,s,x;3,c,y", "--merge-schema"));
        assertThat(rows()).containsExactly("1,a,", "2,b,", "3,c,y");
        assertConflict(writer("n,s,x;4,d,z", OutputMode.APPEND), () -> write("n;x", "--mode", "overwrite"), "x");
    }

    @Test
    void anOverwriteSurvivesCompactionButNotNewRows() throws IOException {
        write("n,s;1,a");
        append("n,s;2,b");
        runAround(writer("n,s;3,c", OutputMode.OVERWRITE), () -> succeed("optimize", table));
        assertThat(rows()).containsExactly("3,c");
        assertConflict(writer("n,s;4,d", OutputMode.OVERWRITE), () -> append("n,s;5,e"), "3,c", "5,e");
    }

    @Test
    void aReplacementOfSomeRowsNeedsItsFilesUnchanged() throws IOException {
        write("n,s;1,a;2,b");
        runAround(writer("n,s;1,new", OutputMode.OVERWRITE).replaceWhere("n = 1"), () -> append("n,s;7,c"));
        assertConflict(
                writer("n,s;2,new", OutputMode.OVERWRITE).replaceWhere("n = 2"),
                () -> succeed("optimize", table),
                "1,new",
                "2,b",
                "7,c");
    }

    @Test
    void aResultMadeFromTheTableMissesNoChangeToIt() throws IOException {
        write("n,s;1,a;1,a");
        succeed("dedup", table, "-o", table, "--mode", "overwrite");
        assertConflict(
                Millrace.convert(conf(), List.of(table)).output(new Path(table)).mode(OutputMode.APPEND),
                () -> append("n,s;2,b"),
                "1,a",
                "2,b");
    }

    @Test
    void twoRunsWithOneIdCommitOnce() throws IOException {
        runAround(
                writer("n,s;1,a", OutputMode.APPEND).runId("x", ""),
                () -> writer("n,s;1,a", OutputMode.APPEND).runId("x", "").run());
        assertThat(rows()).containsExactly("1,a");
        assertThat(dataFiles()).hasSize(1);
    }

    @Test
    void optimizeSurvivesAnAppendButNotAnOverwrite() throws IOException {
        write("n,s;1,a");
        append("n,s;2,b");
        runAround(Millrace.optimize(conf(), table), () -> append("n,s;3,c"));
        assertThat(actions(3, "remove")).hasSize(2);
        assertThat(rows()).containsExactly("1,a", "2,b", "3,c");
        assertConflict(Millrace.optimize(conf(), table), () -> write("n,s;9,z", "--mode", "overwrite"), "9,z");
    }
}
