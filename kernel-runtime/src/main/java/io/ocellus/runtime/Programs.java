package io.ocellus.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A context's programs: from memory, else from the disk cache, else from source. */
final class Programs {
  private final Context context;
  private final @Nullable DiskCache disk;
  private final Map<Kernel.Signature, Program> checked = new ConcurrentHashMap<>();
  private final Map<ProgramSource, Program> compiled = new ConcurrentHashMap<>();
  private final Map<ProgramSource, Program> loaded = new ConcurrentHashMap<>();
  private final Map<ProgramSource, Integer> builds = new ConcurrentHashMap<>();

  Programs(Context context, @Nullable DiskCache disk) {
    this.context = context;
    this.disk = disk;
  }

  /** A program whose kernel is known to have this signature. */
  Program with(Kernel.Signature signature) {
    return checked.computeIfAbsent(signature, this::find);
  }

  Map<ProgramSource, Integer> buildCounts() {
    return Map.copyOf(builds);
  }

  void release() {
    compiled.values().forEach(Program::release);
    loaded.values().forEach(Program::release);
  }

  private Program find(Kernel.Signature signature) {
    ProgramSource source = signature.program();
    String key = context.device().cacheKey("binary", signature);
    Program program =
        disk == null || compiled.containsKey(source)
            ? null
            : disk.read(key)
                .map(
                    binary ->
                        loaded.computeIfAbsent(
                            source,
                            unused -> Program.fromBinary(context, source, binary).orElse(null)))
                .orElse(null);
    if (program == null) {
      program = compiled.computeIfAbsent(source, this::compile);
      program.requireDeclared(signature);
      if (disk != null) {
        disk.write(key, program.binary());
      }
    }
    return program;
  }

  private Program compile(ProgramSource source) {
    builds.merge(source, 1, Integer::sum);
    return Program.fromSource(context, source);
  }
}
