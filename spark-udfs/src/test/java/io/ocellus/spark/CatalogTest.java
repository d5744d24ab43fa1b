package io.ocellus.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.spark.sql.Catalog;
import io.ocellus.spark.sql.ImageFunction;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** What follows from the catalog and the settings. {@code -Ddocs.write} rewrites their pages. */
class CatalogTest {
  private static final String GENERATED = "<!-- CatalogTest generates the rest of this page. -->\n";

  @Test
  void everyFunctionHasAColumnFunction() {
    assertThat(
            Arrays.stream(ImageFunctions.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::getName))
        .hasSameElementsAs(Catalog.FUNCTIONS.stream().map(ImageFunction::name).toList());
  }

  @Test
  void everyFunctionIsDescribedAndItsExampleRuns() {
    SparkSession spark = Sessions.on("java");
    for (ImageFunction function : Catalog.FUNCTIONS) {
      assertThat(
              spark.sql("DESCRIBE FUNCTION EXTENDED " + function.name()).collectAsList().toString())
          .contains(function.signature(), function.example());
      assertThat(
              spark
                  .sql("SELECT %s FROM photos WHERE id = 1".formatted(function.example()))
                  .first()
                  .isNullAt(0))
          .isEqualTo(function.name().equals("img_error"));
    }
  }

  @Test
  void thePageOfFunctionsIsCurrent() throws IOException {
    StringBuilder text = new StringBuilder();
    for (ImageFunction function : Catalog.FUNCTIONS) {
      text.append("\n### `%s`\n\n%s\n\n".formatted(function.signature(), function.summary()));
      function
          .parameters()
          .forEach(
              parameter ->
                  text.append("- `%s`: %s\n".formatted(parameter.name(), parameter.expected())));
      text.append("\n```sql\nSELECT %s FROM photos\n```\n".formatted(function.example()));
    }
    assertCurrent("functions.md", text.toString());
  }

  @Test
  void thePageOfSettingsIsCurrent() throws IOException {
    assertCurrent(
        "settings.md",
        Arrays.stream(Setting.values())
            .map(
                setting ->
                    "| `%s` | `%s` | %s |\n"
                        .formatted(setting.key(), setting.defaultValue(), setting.description()))
            .collect(
                Collectors.joining(
                    "", "\n| setting | default | meaning |\n| --- | --- | --- |\n", "")));
  }

  private static void assertCurrent(String name, String generated) throws IOException {
    Path page = Path.of("../docs", name);
    String text = Files.readString(page);
    String current = text.substring(0, text.indexOf(GENERATED)) + GENERATED + generated;
    if (Boolean.getBoolean("docs.write")) {
      Files.writeString(page, current);
    }
    assertThat(Files.readString(page)).isEqualTo(current);
  }
}
