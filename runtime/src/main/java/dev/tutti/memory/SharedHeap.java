package dev.tutti.memory;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.os.MemoryFile;
import dev.tutti.settings.Settings;
import java.io.IOException;

/**
 * The memory of this JVM that the other ranks of its host can read in place. It belongs to the
 * process and not to a job: a buffer may be allocated before a job starts, outlive it, and serve
 * any rank in the JVM.
 */
public final class SharedHeap {
  /** The most that users' buffers may take. */
  static final long BUFFER_LIMIT = Settings.fromEnvironment().sharedHeapBytes();

  /** Two cache lines, because processors fetch them in pairs. */
  private static final long GRAIN = 128;

  /** Address space for the runtime's own blocks, beyond as much again as users may take. */
  private static final long RESERVE = 1L << 30;

  /** Blocks from this size are whole pages, which go back to the system when they are freed. */
  private static final long LARGE = 64 << 10;

  private static final SharedSegment SEGMENT = create();
  private static final long START = SEGMENT.address();
  private static final long END = START + SEGMENT.id().bytes();
  private static final FreeRanges FREE = new FreeRanges();

  static {
    FREE.give(SharedSegment.HEADER_BYTES, END - START - SharedSegment.HEADER_BYTES);
  }

  private SharedHeap() {}

  public static SegmentId id() {
    return SEGMENT.id();
  }

  public static boolean contains(long address) {
    return address >= START && address < END;
  }

  /** What a peer adds to its own mapping of this heap to reach an address. */
  public static long offsetOf(long address) {
    return address - START;
  }

  /** The address of a block with any contents. Throws if the system has no memory for it. */
  static long allocate(long bytes) throws IOException {
    long size = sizeFor(bytes);
    long offset;
    synchronized (FREE) {
      offset = FREE.take(size, alignmentFor(bytes));
    }
    if (offset == FreeRanges.NONE) {
      throw new IOException("no free range of " + bytes + " bytes");
    }
    try {
      SEGMENT.file().commit(offset, size);
    } catch (IOException e) {
      free(START + offset, bytes);
      throw e;
    }
    return START + offset;
  }

  static void free(long address, long bytes) {
    retire(address, bytes);
    synchronized (FREE) {
      FREE.give(address - START, sizeFor(bytes));
    }
  }

  /** Gives up a block for good, because a peer might still touch it. */
  static void retire(long address, long bytes) {
    if (bytes >= LARGE) {
      SEGMENT.file().discard(address - START, sizeFor(bytes));
    }
  }

  private static long sizeFor(long bytes) {
    long grain = bytes >= LARGE ? MemoryFile.PAGE : GRAIN;
    return Math.max(1, Math.ceilDiv(bytes, grain)) * grain;
  }

  private static long alignmentFor(long bytes) {
    return bytes >= MemoryFile.HUGE_PAGE
        ? MemoryFile.HUGE_PAGE
        : bytes >= LARGE ? MemoryFile.PAGE : GRAIN;
  }

  private static SharedSegment create() {
    try {
      return SharedSegment.create("tutti-heap", 2 * BUFFER_LIMIT + RESERVE);
    } catch (IOException e) {
      throw new TuttiException(
          Reason.RESOURCE, "cannot create the shared heap: " + e.getMessage(), e);
    }
  }
}
