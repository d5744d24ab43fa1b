package io.ocellus.jobs;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.ocellus.codec.formats.ImageFiles;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which main classes may know which. */
@Tag("one-line")
class ArchitectureTest {
  private static final String RUNTIME = "io.ocellus.runtime..";
  private static final String SPARK_UDFS = "io.ocellus.spark..";
  private static final String JOBS = "io.ocellus.jobs..";

  /** Every other package, so that a new one is held to the rules at once. */
  private static final DescribedPredicate<JavaClass> KERNELS =
      resideInAPackage("io.ocellus..").and(not(resideInAnyPackage(RUNTIME, SPARK_UDFS, JOBS)));

  /** ArchUnit's own pattern misses a build folder for each Spark line, and jars of tests. */
  private static final Pattern TEST_CODE = Pattern.compile(".*(/test-classes/|-tests\\.jar!).*");

  private static final Pattern THREAD_STARTS =
      Pattern.compile(
          String.join(
              "|",
              "java\\..*\\.(Thread|Timer|ForkJoinPool|\\w*ThreadPoolExecutor)\\.<init>",
              "java\\..*\\.(Executors\\.new\\w+|commonPool|\\w+Async|parallel|parallelStream)",
              ".*\\.ThreadUtils\\.(parmap|\\w*(ForkJoin|Scheduled)\\w*)"));

  /** Their threads compute, draw, download, or use a local disk. */
  private static final String NO_STORE_ON_ITS_THREADS =
      ".*\\.(HeadStart|WarmExecutor|ProgressBar|LocalFolder|ListingSplitter|Input|HostQueues|Addresses)";

  private static JavaClasses classes;

  @BeforeAll
  static void read() {
    classes =
        new ClassFileImporter()
            .withImportOption(ArchitectureTest::isMain)
            .importPackages("io.ocellus");
  }

  /** The JVM goes on to other tests, which need its heap. */
  @AfterAll
  static void forget() {
    classes = null;
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void noFormatKnowsTheListOfFormats() {
    noClasses()
        .that()
        .resideInAPackage("io.ocellus.codec..")
        .and()
        .haveNameNotMatching(Pattern.quote(ImageFiles.class.getName()) + "(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ImageFiles.class)
        .check(classes);
  }

  @Test
  void aModuleKnowsOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("jobs")
        .definedBy(JOBS)
        .layer("spark-udfs")
        .definedBy(SPARK_UDFS)
        .layer("kernels")
        .definedBy(KERNELS)
        .layer("kernel-runtime")
        .definedBy(RUNTIME)
        .whereLayer("jobs")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("spark-udfs")
        .mayOnlyBeAccessedByLayers("jobs")
        .whereLayer("kernels")
        .mayOnlyBeAccessedByLayers("jobs", "spark-udfs")
        .check(classes);
  }

  @Test
  void theLowerModulesKnowNoSpark() {
    noClasses()
        .that(KERNELS.or(resideInAPackage(RUNTIME)))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..")
        .check(classes);
  }

  @Test
  void onlyTheRuntimeCallsOpenCl() {
    noClasses()
        .that()
        .resideOutsideOfPackage(RUNTIME)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.jocl..")
        .check(classes);
  }

  /** Databricks gives a store's credentials only to the plain pools of Spark's ThreadUtils. */
  @Test
  void aThreadThatMayReachAStoreIsSparks() {
    noClasses()
        .that()
        .resideInAnyPackage(SPARK_UDFS, JOBS)
        .and()
        .haveNameNotMatching(NO_STORE_ON_ITS_THREADS)
        .should()
        .accessTargetWhere(target(describe("starts threads", ArchitectureTest::startsThreads)))
        .check(classes);
  }

  private static boolean startsThreads(AccessTarget target) {
    String call = target.getOwner().getName() + "." + target.getName();
    return THREAD_STARTS.matcher(call).matches();
  }

  private static boolean isMain(Location location) {
    return !location.matches(TEST_CODE);
  }
}
