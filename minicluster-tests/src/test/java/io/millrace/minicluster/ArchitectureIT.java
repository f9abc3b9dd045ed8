package io.millrace.minicluster;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which module may use which. */
class ArchitectureIT {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.millrace");

    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            uses("core", ""),
            uses("compression", "core"),
            uses("columnar", "compression core"),
            uses("formats", "columnar compression core"),
            uses("combiners", "columnar core"),
            uses("skewjoin", "columnar core"),
            uses("speculative", "core"),
            uses("tuning", "combiners speculative compression core"),
            uses("history", "tuning core"),
            uses("jobs", "history tuning speculative skewjoin combiners formats columnar compression core"),
            uses("server", "jobs tuning formats columnar core"),
            uses("cli", "server jobs history tuning skewjoin combiners formats columnar compression core"));

    @Test
    void everyClassIsInAKnownModule() {
        classes().should().resideInAnyPackage(packagesOf(MAY_USE.keySet())).check(PRODUCT);
    }

    @Test
    void arrowsPointDown() {
        MAY_USE.forEach((module, allowed) -> {
            Set<String> forbidden = new HashSet<>(MAY_USE.keySet());
            forbidden.removeAll(allowed);
            forbidden.remove(module);
            if (!forbidden.isEmpty()) {
                noClasses()
                        .that()
                        .resideInAnyPackage(packagesOf(List.of(module)))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packagesOf(forbidden))
                        .check(PRODUCT);
            }
        });
    }

    @Test
    void onlyThePlannerTouchesCalcite() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.millrace.jobs.sql..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.calcite..")
                .because("tasks run without it")
                .check(PRODUCT);
    }

    @Test
    void kernelsInternalsStayInTheClassesThatAnUpgradeMustCheck() {
        noClasses()
                .that()
                .haveNameNotMatching(
                        "io\\.millrace\\.formats\\.delta\\.(DeltaLog|TableDefinition|KernelTransaction)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.delta.kernel.internal..")
                .check(PRODUCT);
    }

    @Test
    void theLauncherNeedsNoneOfTheJarsThatItLoads() {
        noClasses()
                .that()
                .resideInAPackage("io.millrace.cli")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("java..", "javax.management..", "org.jspecify..", "io.millrace.cli")
                .check(PRODUCT);
    }

    private static Map.Entry<String, List<String>> uses(String module, String others) {
        return Map.entry(module, List.of(others.split(" ", -1)));
    }

    private static String[] packagesOf(Collection<String> modules) {
        return modules.stream().map(module -> "io.millrace." + module + "..").toArray(String[]::new);
    }
}
