package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.columnar.batch.Values;
import io.millrace.core.RunRecord;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The published figures of public data sets, which lie outside the project. */
class RealDataTest {
    private static final String REAL = "../../shared/data/real/";

    @TempDir
    File tmp;

    @BeforeAll
    static void needsTheData() {
        assumeTrue(new File(REAL).isDirectory(), "the public data sets are not in " + REAL);
    }

    @Test
    void routesJoinAirportsAndAirlines() {
        JoinTemplate byAirport = Millrace.join(
                        conf(), REAL + "openflights/routes.dat", REAL + "openflights/airports.dat")
                .on("l._c3 = r._c0")
                .aggregate("count(*) as n");
        assertThat(rows(byAirport)).containsExactly("[67180]");
        assertThat(rows(byAirport
                        .by("r._c3")
                        .having("n > 2600")
                        .strategy(JoinStrategy.SKEW)
                        .reducers(4)))
                .containsExactlyInAnyOrder("[United States, 13100]", "[China, 8212]", "[United Kingdom, 2663]");

        assertThat(rows(Millrace.join(conf(), REAL + "openflights/routes.dat", REAL + "openflights/airlines.dat")
                        .on("l._c1 = r._c0")
                        .aggregate("count(*)")))
                .containsExactly("[67184]");
    }

    @Test
    void routesGroupByAirlineAndSource() {
        List<String> routes = List.of(REAL + "openflights/routes.dat");
        assertThat(
                        rows(
                                Millrace.aggregate(conf(), routes)
                                        .aggregate(
                                                "count(*), count(distinct _c0), count(distinct _c2), count(_c3), count(_c1), sum(_c7)")))
                .containsExactly("[67663, 568, 3409, 67443, 67184, 11]");
        assertThat(rows(Millrace.aggregate(conf(), routes)
                        .by("_c0")
                        .aggregate("count(*) as n")
                        .having("n > 2100")))
                .containsExactlyInAnyOrder("[FR, 2484]", "[AA, 2354]", "[UA, 2180]");
    }

    @Test
    void planesGroupByManufacturer() {
        assertThat(rows(Millrace.aggregate(conf(), List.of(REAL + "nycflights13/planes.csv"))
                        .by("manufacturer")
                        .aggregate("count(*) as n")
                        .having("n > 350")))
                .containsExactlyInAnyOrder("[BOEING, 1630]", "[AIRBUS INDUSTRIE, 400]", "[BOMBARDIER INC, 368]");
    }

    @Test
    void mobyDicksWordsAreCounted() {
        Path letters = new Path(tmp.toString(), "letters.txt");
        Millrace.convert(conf(), List.of(REAL + "moby-dick/moby-dick.txt"))
                .select("regexp_replace(lower(line), '[^a-z]+', ' ') as line")
                .output(letters)
                .run();
        Path counts = new Path(tmp.toString(), "counts");

        RunRecord record = Millrace.wordCount(conf(), List.of(letters.toString()))
                .output(counts)
                .run();

        assertThat(record.rowsWritten()).isEqualTo(16_946);
        assertThat(rows(Millrace.aggregate(conf(), List.of(counts.toString())).aggregate("sum(count)")))
                .containsExactly("[218381]");
        assertThat(rows(Millrace.top(conf(), List.of(counts.toString()))
                        .by("count desc")
                        .limit(3)))
                .containsExactly("[the, 14431]", "[of, 6609]", "[and, 6430]");
    }

    private Configuration conf() {
        Configuration conf = new Configuration();
        conf.set("hadoop.tmp.dir", tmp.toString());
        return conf;
    }

    private static List<String> rows(Template<?> template) {
        List<String> rows = new ArrayList<>();
        template.run(schema -> batch -> Values.rows(schema.types(), batch).forEach(row -> rows.add(row.toString())));
        return rows;
    }
}
