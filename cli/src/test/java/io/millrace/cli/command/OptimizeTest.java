package io.millrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OptimizeTest extends DeltaFixture {
    @Test
    void clustersOnceAndThenOnlyWhatIsNew() throws IOException {
        write("k,a,b;x,1,2;x,3,1;y,2,2", "--partition-by", "k");
        succeed("optimize", table, "--zorder", "a,b");
        succeed("optimize", table, "--zorder", "a,b");
        assertThat(err.toString(UTF_8)).contains("nothing was committed");
        assertThat(latest()).isEqualTo(1);

        append("k,a,b;y,0,0");
        succeed("optimize", table, "--zorder", "a,b", "--where", "k = 'x'");
        succeed("optimize", table, "--zorder", "a,b");
        assertThat(actions(3, "remove"))
                .singleElement()
                .extracting(remove -> remove.get("path"))
                .isEqualTo(actions(2, "add").get(0).get("path"));
        assertThat(Files.readString(commit(3))).doesNotContain("\"dataChange\":true");
        succeed("optimize", table, "--zorder", "b");
        assertThat(actions(4, "remove")).hasSize(3);
        assertThat(rows()).containsExactly("x,1,2", "x,3,1", "y,0,0", "y,2,2");
    }

    @Test
    void eitherColumnSkipsMostFilesWhateverItsTypeAndSkew() throws IOException {
        String columns =
                "order_id, concat('https://example.org/', lpad(cast(customer_id as string), 4, '0')) as url, exp(amount) as skewed";
        succeed("convert", ORDERS, "--select", columns, "--format", "delta", "-o", table);
        List<String> before = rows();
        succeed("optimize", table, "--zorder", "url,skewed", "--target-size", "3k", "--reducers", "3");
        assertThat(rows()).isEqualTo(before);
        int files = actions(1, "add").size();
        assertThat(files).isGreaterThan(30);
        for (String condition : List.of("url = 'https://example.org/0700'", "skewed between 1e20 and 2e20")) {
            succeed("convert", table, "--where", condition, "--explain");
            Matcher kept = Pattern.compile("(\\d+) of \\d+ files by the log").matcher(out.toString(UTF_8));
            assertThat(kept.find()).isTrue();
            assertThat(Integer.parseInt(kept.group(1))).as(condition).isBetween(1, files / 3);
        }
    }

    @Test
    void packsSmallFilesWithinEachPartition() throws IOException {
        write("k,n;x,1;y,2;z,3", "--partition-by", "k", "--codec", "zstd");
        append("k,n;x,4;y,5", "--codec", "zstd");
        succeed("optimize", table, "--explain");
        assertThat(out.toString(UTF_8)).contains("2 new files");
        succeed("optimize", table);
        succeed("optimize", table);
        assertThat(latest()).isEqualTo(2);
        assertThat(actions(2, "remove")).hasSize(4);
        assertThat(actions(2, "add"))
                .hasSize(2)
                .allMatch(add -> add.get("path").asText().endsWith(".zstd.parquet"));
        assertThat(rows()).containsExactly("x,1", "x,4", "y,2", "y,5", "z,3");
    }

    @Test
    void copiesPlainParquetInItsPartitions() {
        succeed("convert", ORDERS, "--partition-by", "status", "-o", table);
        assertFails(2, "INVALID_OPTION", "-o", "optimize", table);
        succeed("optimize", table, "--zorder", "customer_id,placed", "--target-size", "30k", "-o", output);
        assertThat(Path.of(output, "status=paid").toFile().list())
                .hasSizeGreaterThan(3)
                .contains("_SUCCESS");
        assertThat(rowsOf(output)).isEqualTo(rows());
    }

    @Test
    void refusesWhatItCannotClusterOrChoose() {
        write("k,n;x,1", "--partition-by", "k");
        assertFails(2, "INVALID_OPTION", "partition column", "optimize", table, "--zorder", "k");
        assertFails(2, "UNKNOWN_COLUMN", "\"m\"", "optimize", table, "--zorder", "m");
        assertFails(2, "INVALID_OPTION", "only k", "optimize", table, "--where", "n = 1");
        assertFails(2, "INVALID_OPTION", "in place", "optimize", table, "-o", output);
        assertFails(2, "INVALID_OPTION", "--select", "optimize", table, "--select", "n");
    }
}
