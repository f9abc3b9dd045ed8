package io.millrace.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.Table;
import io.millrace.skewjoin.JoinType;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ColdStartTest {
    @Test
    void planningWhileWarmingUpFinishesAndLoadsNothingHeavy() throws Exception {
        try (ColdLoader loader = new ColdLoader()) {
            Callable<?> race = (Callable<?>)
                    loader.loadClass(Race.class.getName()).getConstructor().newInstance();
            assertThat(race.call()).isEqualTo("name string, avg(x) double");
            assertThat(loader.loaded)
                    .anyMatch(name -> name.endsWith(".SqlToRelConverter"))
                    .noneMatch(name -> name.matches(".*\\.(janino\\..*|CoreRules|StandardConvertletTable|Driver)"));
        }
    }

    @Test
    void aTemplateNeedsNeitherCalcitesValidatorNorItsConverter() throws Exception {
        try (ColdLoader loader = new ColdLoader()) {
            Callable<?> template = (Callable<?>)
                    loader.loadClass(Join.class.getName()).getConstructor().newInstance();
            assertThat(template.call()).isEqualTo("name string, avg(x) double");
            assertThat(loader.loaded)
                    .anyMatch(name -> name.endsWith(".SqlParserImpl"))
                    .noneMatch(name -> name.matches(".*\\.(SqlValidatorImpl|SqlToRelConverter|RelOptCluster)"));
        }
    }

    public static final class Join implements Callable<String> {
        @Override
        public String call() {
            Table table = FakeTable.of("t", "k int, name string, x int");
            return Options.join(table, table, JoinType.LEFT, "k", "--by", "name", "--agg", "avg(x)")
                    .schema()
                    .toString();
        }
    }

    /** Runs where none of Calcite's classes is initialised yet. */
    public static final class Race implements Callable<String> {
        @Override
        public String call() throws Exception {
            CompletableFuture<Void> warming = CompletableFuture.runAsync(QueryPlanner::warmUp, Race::inBackground);
            CompletableFuture<String> plan = CompletableFuture.supplyAsync(new Join()::call, Race::inBackground);
            CompletableFuture.allOf(warming, plan).get(5, TimeUnit.MINUTES);
            return plan.get();
        }

        private static void inBackground(Runnable work) {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static final class ColdLoader extends URLClassLoader {
        private final Set<String> loaded = ConcurrentHashMap.newKeySet();

        ColdLoader() throws IOException {
            super(new URL[0], ClassLoader.getPlatformClassLoader());
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                addURL(new File(entry).toURI().toURL());
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
        }
    }
}
