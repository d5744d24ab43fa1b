package io.ocellus.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.spark.OcellusExtensions;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private record Outcome(int code, String out, String err) {}

  private static final Path CAT = Path.of("../src/samples/chelsea.jpg").toAbsolutePath();

  /** The first 16 hex digits of the SHA-256 of cv2.Canny(cv2.imread(CAT, 0), 100, 200). */
  private static final String CAT_EDGES = "2ba423a20ae7b66d";

  /** As in a URI. */
  private static final List<String> ODD_NAMES =
      List.of(
          "_DSC1.jpg",
          "a/b%20c%5B1%5D.jpg",
          "a/deep/caf%C3%A9%25=:.jpg",
          "latin%E9",
          "no-extension");

  /** viewfs stands for the file systems that are reached through Hadoop. */
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.sql.extensions", OcellusExtensions.class.getName())
          .config(
              "spark.hadoop.fs.viewfs.mounttable.test.link./mount",
              Path.of(System.getProperty("java.io.tmpdir")).toUri().toString())
          .getOrCreate();

  @TempDir Path work;
  private Path in;
  private Path out;

  @BeforeEach
  void makeInput() throws IOException {
    in = Files.createDirectory(work.resolve("in"));
    out = work.resolve("out");
    Files.copy(CAT, in.resolve("cat.jpg"));
  }

  @Test
  void everyFileIsAnImageAListedFailureOrACountedSkip() throws IOException {
    for (String name : ODD_NAMES) {
      Files.createDirectories(named(in, name).getParent());
      Files.copy(CAT, named(in, name));
    }
    Files.write(in.resolve("empty.jpg"), new byte[0]);
    Files.write(in.resolve("\"cut\".jpg"), Arrays.copyOf(Files.readAllBytes(CAT), 9000));
    Files.createSymbolicLink(in.resolve("dangling.jpg"), work.resolve("nowhere"));
    Files.createSymbolicLink(in.resolve("a/loop"), in);
    Files.writeString(in.resolve("cat.txt"), "a caption");

    Outcome outcome = ocellus("canny", in, out, "--device", "opencl-cpu");

    assertThat(outcome.code()).isZero();
    assertThat(outcome.out())
        .containsPattern("6 images, 3 failures, 1 other files skipped; .* images/s");
    assertThat(outcome.err()).contains("[####################] 9 of 9");
    for (String name : ODD_NAMES) {
      assertThat(digest(Files.readAllBytes(named(out, name + ".png")))).isEqualTo(CAT_EDGES);
    }
    assertThat(errors())
        .containsExactlyInAnyOrder(
            "empty.jpg: the file is empty",
            "\"cut\".jpg: the JPEG is truncated",
            "dangling.jpg: the file cannot be read: it is missing, or is not a regular file");
    assertThat(ocellus("canny", in, out, "--overwrite", "--fail-on-error").code()).isEqualTo(1);
  }

  @Test
  void pyramidWritesAFileForEachLevel() throws IOException {
    assertThat(ocellus("pyramid", in.resolve("cat.jpg"), out, "--levels", 3).code()).isZero();
    assertThat(tree(out))
        .containsExactly("_SUCCESS", "cat.jpg.0.png", "cat.jpg.1.png", "cat.jpg.2.png");
    assertThat(ImageIO.read(out.resolve("cat.jpg.2.png").toFile()).getWidth()).isEqualTo(113);
  }

  @Test
  void parquetHoldsOnlyTheSoundRows() throws IOException {
    Files.write(in.resolve("empty.jpg"), new byte[0]);
    assertThat(ocellus("canny", in, out, "--format", "parquet").code()).isZero();
    Dataset<Row> edges = SPARK.read().parquet(out.toString());
    assertThat(edges.columns()).containsExactly("path", "edges");
    assertThat(edges.collectAsList())
        .singleElement()
        .satisfies(row -> assertThat(digest(row.getAs("edges"))).isEqualTo(CAT_EDGES));
    assertThat(errors()).containsExactly("empty.jpg: the file is empty");

    assertThat(ocellus("pyramid", in, out, "--format", "parquet", "--overwrite").code()).isZero();
    assertThat(
            SPARK
                .read()
                .parquet(out.toString())
                .selectExpr("transform(pyramid, png -> img_info(png).width)")
                .first()
                .getList(0))
        .containsExactly(451, 226, 113, 57);
  }

  @Test
  void readsAndWritesThroughHadoop() throws IOException {
    Files.copy(CAT, Files.createDirectory(in.resolve("sub dir")).resolve("_1%.jpg"));
    String mounted = "viewfs://test/mount/" + work.getFileName();
    for (String format : List.of("parquet", "png1")) {
      assertThat(
              ocellus("canny", mounted + "/in", mounted + "/out", "--format", format, "--overwrite")
                  .out())
          .startsWith("2 images, 0 failures");
    }
    assertThat(tree(out))
        .filteredOn(name -> !name.endsWith(".crc"))
        .containsExactly("_SUCCESS", "cat.jpg.png", "sub dir/_1%.jpg.png");
    assertThat(ImageIO.read(out.resolve("cat.jpg.png").toFile()).getType())
        .isEqualTo(BufferedImage.TYPE_BYTE_BINARY);
    assertThat(ocellus("canny", mounted + "/in", mounted, "--overwrite").err())
        .contains("contains the input");
  }

  @Test
  void refusesInOneLineAndDeletesNothing() throws IOException {
    Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "mine");
    Files.copy(CAT, Files.createDirectory(in.resolve("more")).resolve("cat.jpg"));
    Path link = Files.createSymbolicLink(work.resolve("link"), in);
    Path linked = Files.createDirectory(work.resolve("linked"));
    Files.createSymbolicLink(
        linked.resolve("cat.jpg"), Files.copy(CAT, work.resolve("in/more/other.jpg")));
    Path films = Files.createDirectory(work.resolve("films"));
    Files.writeString(films.resolve("holiday.mp4"), "not an image");
    List<String> before = tree(work);

    assertRefused("does not exist", "canny", work.resolve("nowhere"), out, "--overwrite");
    assertRefused("holds no images", "canny", out, work.resolve("new"));
    assertRefused("holds no images", "canny", films, out, "--overwrite");
    assertRefused("notes.txt", "canny", in, out.resolve("notes.txt/below"));
    assertRefused("No FileSystem for scheme", "canny", "unknown://bucket/photos", out);
    assertRefused("needs --mode gray", "pyramid", in, out, "--overwrite", "--format", "png1");
    assertRefused("exists; --overwrite", "canny", in, out);
    assertRefused("is or contains the input", "canny", in, in + "/", "--overwrite");
    assertRefused("is or contains the input", "canny", in, in + "/more/../..", "--overwrite");
    assertRefused("is or contains the input", "canny", link, in, "--overwrite");
    assertRefused("is or contains the input", "canny", in, link, "--overwrite");
    assertRefused("is or contains the input", "canny", linked, in, "--overwrite");
    assertRefused("a part of the input", "canny", in, in.resolve("more"), "--overwrite");
    assertRefused("must be from 1 to 32", "pyramid", in, out, "--overwrite", "--levels", 0);
    if (ocellus("devices").out().lines().noneMatch(line -> line.startsWith("gpu"))) {
      assertRefused(
          "the device 'gpu' was asked for", "canny", in, out, "--overwrite", "--device", "gpu");
    }
    assertThat(tree(work)).isEqualTo(before);
  }

  @Test
  void pathsMeanWhatTheyMeanToTheShell() throws IOException {
    Path far = Files.createDirectories(work.resolve("far/sub"));
    Path link = Files.createSymbolicLink(work.resolve("link"), far);
    Path mine = Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "mine");
    assertThat(ocellus("canny", in, link + "/../out", "--overwrite").code()).isZero();
    assertThat(mine).exists();
    assertThat(work.resolve("far/out/cat.jpg.png")).exists();

    assertThat(
            ocellus(
                    "canny",
                    Files.createSymbolicLink(far.resolve("way in"), in),
                    link,
                    "--overwrite")
                .out())
        .startsWith("1 images");
    assertThat(link).isSymbolicLink();
    assertThat(far.resolve("cat.jpg.png")).exists();
  }

  @Test
  void aNameThatCannotBeWrittenAndAHugeFilmFailAlone() throws IOException {
    Files.copy(CAT, in.resolve("x".repeat(253)));
    try (RandomAccessFile film = new RandomAccessFile(in.resolve("film.mp4").toFile(), "rw")) {
      film.setLength(2_100_000_000L);
    }
    assertThat(ocellus("canny", in, out).out()).startsWith("1 images, 2 failures");
    assertThat(String.join("\n", errors()))
        .contains("film.mp4: the file is not", "cannot be written");
  }

  @Test
  void anOutputInsideTheInputIsNotReadBack() {
    for (int run = 0; run < 2; run++) {
      assertThat(ocellus("canny", in, in.resolve("edges"), "--overwrite").out())
          .startsWith("1 images, 0 failures, 0 other");
    }
  }

  @Test
  void runWritesNamedResultsForTheRowsThatPass() throws IOException {
    Files.write(in.resolve("empty.jpg"), new byte[0]);
    ImageIO.write(
        new BufferedImage(40, 30, BufferedImage.TYPE_BYTE_GRAY),
        "png",
        in.resolve("flat.png").toFile());
    List<Object> words =
        List.of(
            "run",
            in,
            out,
            "--overwrite",
            "--expr",
            "img_decode(content, 'gray') AS gray",
            "--expr",
            "img_canny(gray, 100, 200) as edges",
            "--expr",
            "img_stats(edges).max AS top",
            "--where",
            "img_sharpness(gray) > 10",
            "--keep",
            "content");
    assertThat(ocellus(words.toArray()).out())
        .contains("2 images, 1 failures", "--where dropped 1 ");
    assertThat(tree(out))
        .filteredOn(name -> !name.startsWith("_"))
        .containsExactly(
            "cat.jpg.content", "cat.jpg.edges.png", "cat.jpg.gray.png", "cat.jpg.json");
    assertThat(digest(Files.readAllBytes(out.resolve("cat.jpg.edges.png")))).isEqualTo(CAT_EDGES);
    assertThat(out.resolve("cat.jpg.json")).hasContent("{\"top\":255.0}");
    assertThat(errors()).containsExactly("empty.jpg: the file is empty");

    assertRefused("SQL AS name", "run", in, out, "--overwrite", "--expr", "img_gray(content)");
    assertRefused(
        "must be a constant",
        "run",
        in,
        out,
        "--overwrite",
        "--expr",
        "img_box_blur(content, 4) AS b");
    assertRefused(
        "--where must be", "run", in, out, "--overwrite", "--expr", "1 AS one", "--where", "one");
    assertThat(out.resolve("cat.jpg.json")).exists();

    assertThat(
            ocellus(Stream.concat(words.stream(), Stream.of("--format", "parquet")).toArray())
                .code())
        .isZero();
    Dataset<Row> table = SPARK.read().parquet(out.toString());
    assertThat(table.columns()).containsExactly("path", "gray", "edges", "top", "content");
    assertThat(table.count()).isEqualTo(1);
  }

  @Test
  void devicesListsPocl() {
    assertThat(ocellus("devices").out()).contains("opencl-cpu ", "java ", "auto takes");
  }

  @Test
  void checkTellsMatchesFromMismatches() throws IOException {
    String row =
        "cat.jpg\timg_canny(img_decode(content, 'gray'), %d, 200)\t300:451:0:" + CAT_EDGES + "\n";
    Path table =
        Files.writeString(
            work.resolve("t.tsv"), "file\texpression\texpected\n" + row.formatted(100));
    assertThat(ocellus("check", in, table).code()).isZero();
    Files.writeString(table, Files.readString(table) + row.formatted(90));
    Outcome outcome = ocellus("check", in, table);
    assertThat(outcome.code()).isEqualTo(1);
    assertThat(outcome.out()).contains("90, 200): expected", "1 of 2 rows match");
  }

  @Test
  void theExtensionBatchesInEverySession() {
    Dataset<Row> query =
        SPARK
            .newSession()
            .read()
            .format("binaryFile")
            .load(in.toString())
            .selectExpr("img_canny(img_decode(content, 'gray'), 100, 200).data");
    assertThat(DigestUtils.sha256Hex(query.first().<byte[]>getAs(0))).startsWith(CAT_EDGES);
    assertThat(query.queryExecution().executedPlan().toString()).contains("ImageBatch");
  }

  private static void assertRefused(String reason, Object... words) {
    Outcome outcome = ocellus(words);
    assertThat(outcome.code()).as(reason).isEqualTo(1);
    assertThat(outcome.err().lines())
        .singleElement()
        .asString()
        .startsWith("ocellus: ")
        .contains(reason);
  }

  private static Outcome ocellus(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(Arrays.stream(words).map(String::valueOf).toArray(String[]::new));
    return new Outcome(code, out.toString(), err.toString());
  }

  private List<String> errors() {
    return SPARK
        .read()
        .json(out + "/_errors/*")
        .selectExpr("concat(substring_index(path, '/', -1), ': ', reason)")
        .collectAsList()
        .stream()
        .map(row -> row.getString(0))
        .toList();
  }

  private static Path named(Path folder, String encodedName) {
    return Path.of(URI.create(folder.toUri().toString().replaceAll("/$", "") + "/" + encodedName));
  }

  private static String digest(byte[] png) throws IOException {
    BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
    return DigestUtils.sha256Hex(((DataBufferByte) image.getRaster().getDataBuffer()).getData())
        .substring(0, 16);
  }

  private static List<String> tree(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> !Files.isDirectory(path))
          .map(path -> folder.relativize(path).toString())
          .sorted()
          .toList();
    }
  }
}
