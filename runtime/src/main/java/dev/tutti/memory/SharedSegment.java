package dev.tutti.memory;

import dev.tutti.os.MemoryFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** A memory file, mapped once in this JVM however many ranks use it. Each user closes it once. */
public final class SharedSegment implements AutoCloseable {
  /** The bytes at the start of a segment that belong to this class. */
  public static final long HEADER_BYTES = 128;

  private static final Map<Long, SharedSegment> MAPPED_BY_NONCE = new HashMap<>();

  private final SegmentId id;
  private final MemoryFile file;
  private final long address;
  private int users = 1;

  private SharedSegment(SegmentId id, MemoryFile file) throws IOException {
    this.id = id;
    this.file = file;
    this.address = file.map(id.bytes());
  }

  /** A segment whose size is not known yet. It must stay open until all users have grown it. */
  public record Seed(MemoryFile file, SegmentId id) implements AutoCloseable {
    public static Seed create(String name) throws IOException {
      MemoryFile file = MemoryFile.create(name, MemoryFile.PAGE);
      SegmentId id = newId(file, MemoryFile.PAGE);
      long page = file.map(MemoryFile.PAGE);
      Raw.releaseLong(page, id.nonce());
      MemoryFile.unmap(page, MemoryFile.PAGE);
      return new Seed(file, id);
    }

    @Override
    public void close() {
      file.close();
    }
  }

  /** A new segment of zeros, which takes memory only where it is touched. */
  public static synchronized SharedSegment create(String name, long bytes) throws IOException {
    MemoryFile file = MemoryFile.create(name, rounded(bytes));
    SegmentId id = newId(file, rounded(bytes));
    SharedSegment segment = new SharedSegment(id, file);
    Raw.releaseLong(segment.address, id.nonce());
    MAPPED_BY_NONCE.put(id.nonce(), segment);
    return segment;
  }

  /** Maps a segment whose creator still has it open. */
  public static synchronized SharedSegment open(SegmentId id) throws IOException {
    SharedSegment segment = MAPPED_BY_NONCE.get(id.nonce());
    if (segment != null) {
      segment.users++;
      return segment;
    }
    segment = new SharedSegment(id, MemoryFile.open(id.pid(), id.descriptor()));
    if (Raw.acquireLong(segment.address) != id.nonce()) {
      segment.close();
      throw new IOException("process " + id.pid() + " holds another file than it announced");
    }
    MAPPED_BY_NONCE.put(id.nonce(), segment);
    return segment;
  }

  /** Maps a {@link Seed} at a size that all its users agree on. */
  public static SharedSegment grow(SegmentId seed, long bytes) throws IOException {
    SharedSegment segment =
        open(new SegmentId(seed.pid(), seed.descriptor(), rounded(bytes), seed.nonce()));
    segment.file.resize(rounded(bytes));
    return segment;
  }

  private static long rounded(long bytes) {
    return Math.ceilDiv(bytes, MemoryFile.HUGE_PAGE) * MemoryFile.HUGE_PAGE;
  }

  private static SegmentId newId(MemoryFile file, long bytes) {
    long nonce = ThreadLocalRandom.current().nextLong();
    return new SegmentId(ProcessHandle.current().pid(), file.descriptor(), bytes, nonce);
  }

  public SegmentId id() {
    return id;
  }

  public long address() {
    return address;
  }

  MemoryFile file() {
    return file;
  }

  @Override
  public void close() {
    synchronized (SharedSegment.class) {
      if (--users == 0) {
        MAPPED_BY_NONCE.remove(id.nonce());
        MemoryFile.unmap(address, id.bytes());
        file.close();
      }
    }
  }
}
