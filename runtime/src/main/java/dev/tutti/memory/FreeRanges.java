package dev.tutti.memory;

import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The unused ranges of a heap: best fit, with neighbours merged. */
final class FreeRanges {
  static final long NONE = -1;

  /** A range of offsets. Shorter ones sort first. */
  record Range(long start, long bytes) implements Comparable<Range> {
    long end() {
      return start + bytes;
    }

    @Override
    public int compareTo(Range other) {
      return bytes != other.bytes
          ? Long.compare(bytes, other.bytes)
          : Long.compare(start, other.start);
    }
  }

  private final NavigableMap<Long, Range> byStart = new TreeMap<>();
  private final NavigableSet<Range> bySize = new TreeSet<>();

  /** The start of a range that is now in use, or {@link #NONE}. */
  long take(long bytes, long alignment) {
    for (Range range : bySize.tailSet(new Range(0, bytes), true)) {
      long start = (range.start() + alignment - 1) & -alignment;
      if (start + bytes <= range.end()) {
        remove(range);
        add(range.start(), start);
        add(start + bytes, range.end());
        return start;
      }
    }
    return NONE;
  }

  /** Marks a range as unused. */
  void give(long start, long bytes) {
    long end = start + bytes;
    Map.Entry<Long, Range> before = byStart.lowerEntry(start);
    if (before != null && before.getValue().end() == start) {
      remove(before.getValue());
      start = before.getKey();
    }
    Range after = byStart.get(end);
    if (after != null) {
      remove(after);
      end = after.end();
    }
    add(start, end);
  }

  private void add(long start, long end) {
    if (end > start) {
      Range range = new Range(start, end - start);
      byStart.put(start, range);
      bySize.add(range);
    }
  }

  private void remove(Range range) {
    byStart.remove(range.start());
    bySize.remove(range);
  }
}
