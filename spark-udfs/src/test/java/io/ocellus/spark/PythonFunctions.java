package io.ocellus.spark;

import io.ocellus.spark.sql.Catalog;
import io.ocellus.spark.sql.ImageFunction;
import io.ocellus.spark.sql.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;

/** The text of the wrappers in {@code ocellus.functions}. */
final class PythonFunctions {
  private static final int WIDTH = 90;
  private static final String CONSTANT = "a constant: ";

  private PythonFunctions() {}

  static String text() {
    return Catalog.FUNCTIONS.stream().map(PythonFunctions::wrapper).collect(Collectors.joining());
  }

  private static String wrapper(ImageFunction function) {
    List<String> declared = new ArrayList<>();
    List<String> passed = new ArrayList<>(List.of('"' + function.name() + '"'));
    StringBuilder help = new StringBuilder(paragraph(function.summary(), "") + "\n");
    for (Parameter parameter : function.parameters()) {
      String wrap = parameter.expected().startsWith(CONSTANT) ? "constant" : "column";
      declared.add(parameter.name() + ": " + type(parameter) + fallback(parameter));
      passed.add("%s(%s)".formatted(wrap, parameter.name()));
      if (parameter.repeats()) {
        declared.add("*more: " + type(parameter));
        passed.add("*map(%s, more)".formatted(wrap));
      }
      help.append("\n    ")
          .append(paragraph(parameter.name() + ": " + parameter.expected(), "    "));
    }
    return "\n\ndef %s(%s) -> Column:\n    \"\"\"%s\n    \"\"\"\n    return call_function(%s)\n"
        .formatted(
            function.name().replaceFirst("img_", ""),
            listed(declared, ""),
            help,
            listed(passed, "    "));
  }

  private static String type(Parameter parameter) {
    String expected = parameter.expected();
    if (!expected.startsWith(CONSTANT)) {
      return expected.contains("number")
          ? "Number"
          : expected.equals("a string") ? "ColumnOrName | None" : "ColumnOrName";
    }
    if (expected.contains("array")) {
      return "float | Sequence[float]";
    }
    return expected.contains("'") ? "str" : expected.contains("true") ? "bool" : "int";
  }

  private static String fallback(Parameter parameter) {
    if (parameter.fallback() == null) {
      return "";
    }
    String sql = parameter.fallback().sql();
    return " = "
        + Map.of("NULL", "None", "true", "True", "false", "False")
            .getOrDefault(sql, sql.replace('\'', '"'));
  }

  private static String listed(List<String> items, String indent) {
    String line = String.join(", ", items);
    return line.length() < WIDTH - 25
        ? line
        : items.stream()
            .map(item -> "\n    " + indent + item + ",")
            .collect(Collectors.joining("", "", "\n" + indent));
  }

  private static String paragraph(String text, String indent) {
    return WordUtils.wrap(text, WIDTH, "\n    " + indent, false);
  }
}
