package io.ocellus.spark.interop;

import java.util.ArrayList;
import java.util.List;
import scala.collection.Seq;

/** Between Java's lists and Scala's. An immutable List is a Seq in both Scala 2.12 and 2.13. */
public final class Seqs {
  private Seqs() {}

  public static <T> scala.collection.immutable.List<T> of(List<? extends T> list) {
    scala.collection.immutable.List<T> result = scala.collection.immutable.List$.MODULE$.empty();
    for (int i = list.size() - 1; i >= 0; i--) {
      result = new scala.collection.immutable.$colon$colon<>(list.get(i), result);
    }
    return result;
  }

  public static <T> List<T> list(Seq<? extends T> seq) {
    List<T> result = new ArrayList<>();
    for (scala.collection.Iterator<? extends T> each = seq.iterator(); each.hasNext(); ) {
      result.add(each.next());
    }
    return result;
  }
}
