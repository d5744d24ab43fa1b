package io.ocellus.spark.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.python.PythonBroadcast;
import org.apache.spark.api.python.PythonFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ocellus.model} has put at the start of a Python UDF's pickle. A model is declared as
 * a UDF, so its code comes in only where Spark lets Python in.
 *
 * @param id differs for each call of {@code ocellus.model}
 * @param isNamed whether the user chose the name, so that it tells this model from others
 * @param batchSize 0 for the default
 * @param steps that make the tensor of the argument: each is a function's name and its constants
 */
public record Declaration(
    String id, String name, boolean isNamed, int batchSize, List<List<Object>> steps) {
  private static final int HEAD_BYTES = 8192;

  /** A longer pickle is the function itself, and not the name of a broadcast that holds it. */
  private static final int REFERENCE_BYTES = 128;

  /** Further in, it would be a model that some other function has captured. */
  private static final Pattern MARK = Pattern.compile("(?s).{0,64}?ocellus model (\\{.*?\\})\n");

  /** Null for any other expression. */
  public static @Nullable Declaration of(Expression expression) {
    if (!(expression instanceof PythonUDF udf)) {
      return null;
    }
    try {
      Matcher mark = MARK.matcher(new String(head(udf.func()), ISO_8859_1));
      return mark.lookingAt() ? parse(mark.group(1)) : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] command(PythonFunction function, int mostBytes) {
    byte[] bytes = new byte[Math.min(function.command().length(), mostBytes)];
    scala.collection.Iterator<Object> each = function.command().iterator();
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (Byte) each.next();
    }
    return bytes;
  }

  static InputStream open(Broadcast<PythonBroadcast> broadcast) throws IOException {
    return SparkEnv.get()
        .serializerManager()
        .wrapForEncryption(new FileInputStream(broadcast.value().path()));
  }

  /** PySpark makes a broadcast of a large function, after any that the function uses. */
  private static byte[] head(PythonFunction function) throws IOException {
    byte[] command = command(function, HEAD_BYTES);
    if (command.length > REFERENCE_BYTES || function.broadcastVars().isEmpty()) {
      return command;
    }
    try (InputStream pickle =
        open(Collections.max(function.broadcastVars(), Comparator.comparingLong(Broadcast::id)))) {
      return pickle.readNBytes(HEAD_BYTES);
    }
  }

  private static Declaration parse(String json) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    JsonNode fields = mapper.readTree(json);
    return new Declaration(
        fields.get("id").asText(),
        fields.get("name").asText(),
        fields.get("isNamed").asBoolean(),
        fields.get("batchSize").asInt(),
        mapper.convertValue(fields.get("steps"), new TypeReference<List<List<Object>>>() {}));
  }
}
