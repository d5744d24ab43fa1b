package io.ocellus.spark.sql;

import java.util.List;

/** Every SQL function. Registration, help and the manual's reference all come from here. */
public final class Catalog {
  /** Functions that the reference shows together. */
  public record Family(String title, List<ImageFunction> functions) {}

  /** Halving any image this often leaves one pixel. */
  public static final int MOST_LEVELS = 32;

  public static final List<Family> FAMILIES =
      List.of(
          new Family("Files", FileFunctions.FUNCTIONS),
          new Family("Filters", Filters.FUNCTIONS),
          new Family("Pyramids", Pyramids.FUNCTIONS),
          new Family("Geometry", Geometry.FUNCTIONS),
          new Family("Colours", Colours.FUNCTIONS),
          new Family("Measures", Measures.FUNCTIONS),
          new Family("ACL", Acl.FUNCTIONS));

  public static final List<ImageFunction> FUNCTIONS =
      FAMILIES.stream().flatMap(family -> family.functions().stream()).toList();

  private Catalog() {}

  static ImageFunction named(String name) {
    return FUNCTIONS.stream()
        .filter(function -> function.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
