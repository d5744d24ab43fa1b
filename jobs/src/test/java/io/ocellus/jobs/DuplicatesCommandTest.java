package io.ocellus.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuplicatesCommandTest extends CommandFixture {
  @Test
  void writesTheGroupsAndAPageInWhichNamesStayText() throws IOException {
    String name = "<img src=x onerror=\"a()\">.png";
    byte[] mirrored =
        photo().selectExpr("img_encode(img_flip(content, 'horizontal'))").first().getAs(0);
    Files.write(in.resolve(name), mirrored);
    Files.copy(CAT.resolveSibling("coffee.jpg"), in.resolve("coffee.jpg"));
    Files.writeString(in.resolve("bad.jpg"), "no picture");
    Files.writeString(in.resolve("cut.tar"), "no shard".repeat(200));
    Files.writeString(in.resolve("notes.txt"), "skipped");

    Outcome outcome = ocellus("duplicates", in, out, "--prefer", "-length(content)");

    assertThat(outcome.out())
        .as(outcome.err())
        .startsWith("2 to keep + 1 copies + 2 that could not be read = 5 rows");
    assertThat(groups())
        .containsExactlyInAnyOrder(
            name + " cat.jpg false true",
            "cat.jpg cat.jpg true true",
            "coffee.jpg coffee.jpg true true",
            "bad.jpg bad.jpg true false",
            "cut.tar cut.tar true false");
    String page = Files.readString(out.resolve("index.html"));
    assertThat(find("<figcaption>(.*)</figcaption>", page))
        .containsExactly("cat.jpg", "&lt;img src=x onerror=&quot;a()&quot;&gt;.png");
    assertThat(find("<img [^>]*src=\"([^,]*)", page))
        .containsExactly("data:image/jpeg;base64", "data:image/jpeg;base64");
  }

  @Test
  void takesATableOfHashesAndReplacesOnlyItsOwnOutput() throws IOException {
    Path table = work.resolve("table");
    SPARK.range(3).selectExpr("id", "id * id * id * 31 AS hash").write().parquet(table.toString());
    Files.createDirectory(out);
    assertRefused("exists; --overwrite", "duplicates", table, out);
    assertRefused("is or contains the input", "duplicates", table, work, "--overwrite");
    assertRefused(
        "holds files that duplicates did not write", "duplicates", table, in, "--overwrite");
    assertRefused(
        "from 0 to 31 bits",
        "duplicates",
        table,
        out,
        "--overwrite",
        "--column=hash",
        "--distance=-1");

    Outcome outcome =
        ocellus(
            "duplicates", table, out, "--overwrite", "--column=hash", "--key=id", "--distance=5");

    assertThat(outcome.code()).as(outcome.err()).isZero();
    assertThat(groups())
        .containsExactlyInAnyOrder("0 0 true true", "1 0 false true", "2 0 false true");

    Object[] again = {"duplicates", table, out, "--overwrite", "--column=hash", "--key=id"};
    assertThat(ocellus(again).code()).isZero();
    Files.writeString(out.resolve("groups/members.csv"), "mine");
    assertRefused("holds files that duplicates did not write", again);
  }

  @Test
  void readsTheFilesOfAManifest() {
    Path table = work.resolve("table");
    SPARK
        .sql(
            "SELECT * FROM VALUES ('a', '%s'), ('b', '%s/cat.jpg'), ('c', '%s/gone.jpg') AS (key, path)"
                .formatted(CAT, in, in))
        .write()
        .parquet(table.toString());
    assertThat(ocellus("duplicates", table, out).code()).isZero();
    assertThat(groups())
        .containsExactlyInAnyOrder("a a true true", "b a false true", "c c true false");
  }

  @Test
  void theKeysOfAManifestStayNumbers() {
    Path table = work.resolve("table");
    SPARK
        .range(9, 11)
        .selectExpr("id AS key", "'%s' AS path".formatted(CAT))
        .write()
        .parquet(table.toString());
    assertThat(ocellus("duplicates", table, out).code()).isZero();
    assertThat(groups()).containsExactlyInAnyOrder("9 9 true true", "10 9 false true");
    assertThat(SPARK.read().parquet(out + "/groups").orderBy("key").first().get(0)).isEqualTo(9L);
  }

  private List<String> groups() {
    return SPARK.read().parquet(out + "/groups").collectAsList().stream()
        .map(row -> row.mkString(" "))
        .toList();
  }
}
