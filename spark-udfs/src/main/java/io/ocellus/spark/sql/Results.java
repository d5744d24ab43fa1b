package io.ocellus.spark.sql;

import io.ocellus.function.Symbol;
import io.ocellus.function.Symbol.Picture;
import io.ocellus.graph.Download;
import io.ocellus.graph.GraphBuilder;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Adds the nodes that give Spark a symbol's value. */
record Results(GraphBuilder graph, int depth) {
  int value(Symbol symbol, DataType type) {
    if (symbol instanceof Picture picture) {
      return value(new Symbol.Reading(new Download(), picture), type);
    }
    if (symbol instanceof Symbol.Reading reading) {
      return graph.call(Conversion.RESULT, read(reading), reading.picture().origin());
    }
    if (symbol instanceof Symbol.Computed computed) {
      return graph.call(Conversion.RESULT, computed.node(), computed.origin());
    }
    if (symbol instanceof Symbol.Tuple tuple) {
      int[] items =
          IntStream.range(0, tuple.items().size())
              .map(i -> value(tuple.items().get(i), partOf(type, i)))
              .toArray();
      return graph.call(type instanceof StructType ? Conversion.STRUCT : Conversion.ARRAY, items);
    }
    if (symbol instanceof Symbol.Sequence sequence) {
      int element = graph.element(sequence.list(), depth);
      return items(
          sequence,
          element,
          new Results(graph, depth + 1).value(sequence.item().apply(element), partOf(type, 0)));
    }
    return ((Symbol.Value) symbol).node();
  }

  /**
   * A node that is null or fails wherever the symbol's value would, and brings no pixels to the
   * host.
   */
  int presence(Symbol symbol) {
    if (symbol instanceof Picture picture) {
      return presence(new Symbol.Reading(new Download(), picture));
    }
    if (symbol instanceof Symbol.Reading reading) {
      return graph.call(
          Conversion.PRESENCE,
          reading.number().isPresent()
              ? read(reading)
              : graph.status(reading.operator(), reading.picture().node()),
          reading.picture().origin());
    }
    if (symbol instanceof Symbol.Computed computed) {
      return graph.call(Conversion.PRESENCE, computed.node(), computed.origin());
    }
    if (symbol instanceof Symbol.Tuple tuple) {
      return graph.call(
          Conversion.ARRAY, tuple.items().stream().mapToInt(this::presence).toArray());
    }
    if (symbol instanceof Symbol.Sequence sequence) {
      int element = graph.element(sequence.list(), depth);
      return items(
          sequence,
          element,
          new Results(graph, depth + 1).presence(sequence.item().apply(element)));
    }
    return ((Symbol.Value) symbol).node();
  }

  /** The array of an item's value for each element of a sequence. */
  int items(Symbol.Sequence sequence, int element, int item) {
    return graph.call(
        Conversion.ITEMS_OF_LOOP,
        graph.call(Conversion.PRESENCE, sequence.list(), sequence.origin()),
        graph.forEach(element, item));
  }

  private int read(Symbol.Reading reading) {
    int image = reading.picture().node();
    return reading.number().isPresent()
        ? graph.read(reading.operator(), image, reading.number().getAsInt())
        : graph.read(reading.operator(), image);
  }

  private static DataType partOf(DataType type, int index) {
    return type instanceof StructType struct
        ? struct.fields()[index].dataType()
        : ((ArrayType) type).elementType();
  }
}
