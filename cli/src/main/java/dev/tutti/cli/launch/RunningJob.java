package dev.tutti.cli.launch;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.hosts.HostEntry;
import dev.tutti.cli.hosts.HostName;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The life of one job: its hosts answer and check their shares, its ranks start, and the first
 * thing to go wrong ends them all. Hosts are known by their index in the plan.
 */
final class RunningJob {
  /**
   * How long the job waits for its hosts while none of them answers: a login and a JVM's start take
   * a second or two. Tests shorten it.
   */
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("tutti.agent.patience", 30));

  private final JobPlan plan;
  private final RankSetup setup;
  private final LaunchAgent launchAgent;
  private final JobOutput output;
  private final List<Site> sites = new CopyOnWriteArrayList<>();
  private final Map<Integer, String> accounts = new ConcurrentHashMap<>();

  // This object's lock guards the rest, and is never held while output is written.
  private final SortedSet<Integer> awaited = new TreeSet<>();
  private final List<Integer> cores;
  private List<Integer> hostOfRank = List.of();
  private @Nullable Attendance attendance;
  private @Nullable Ending ending;
  private boolean over;

  RunningJob(LaunchOptions.Resolved launch, OutputStream out, OutputStream err) {
    this.plan = launch.plan().withoutIdleHosts();
    this.setup = launch.setup();
    this.launchAgent = launch.agent();
    this.cores = new ArrayList<>(Collections.nCopies(plan.hosts().size(), 0));
    this.output = new JobOutput(out, err, e -> end(Ending.outputLost(e)));
    launch.remark().ifPresent(output::say);
  }

  /** Returns the job's exit status, once no rank is left and all their output is out. */
  int run(List<String> javaArguments, JobFolder folder) throws IOException, InterruptedException {
    List<Site> started = List.of();
    try {
      open(folder);
      // A source file compiles while the hosts log in.
      Program program = JavaArguments.resolve(javaArguments, folder.classes());
      List<Site> busy = awaitAnswers() ? assign(program) : List.of();
      if (awaitAnswers()) {
        started = busy;
        for (Site site : localLast(busy)) {
          site.start();
        }
        awaitOver();
      }
    } finally {
      finish();
      for (Site site : localLast(sites).reversed()) {
        site.awaitEnd();
      }
    }
    if (setup.wantsAccounts() && !started.isEmpty()) {
      List<String> hosts = hostOfRank.stream().map(host -> name(host).host()).toList();
      output.print(JobReport.render(hosts, accounts));
    }
    Optional<Ending> fault = fault();
    fault.ifPresent(first -> output.say(first.cause()));
    return fault.map(Ending::status).orElse(0);
  }

  /** Ends the job because the launcher got a signal. Any thread may call it. */
  synchronized void interrupt() {
    // Ctrl-C reaches the ranks too, and one of them may have died before we heard of it.
    ending = Ending.INTERRUPTED;
    finish();
  }

  private void open(JobFolder folder) throws IOException {
    for (HostEntry entry : plan.hosts()) {
      int host = sites.size();
      expectAnswer(host);
      Consumer<News> listener = news -> hear(host, news);
      sites.add(
          launchAgent.isNeededFor(entry.name())
              ? new RemoteSite(launchAgent, entry.name(), listener)
              : new LocalSite(folder.socket(), Redirect.INHERIT, listener));
    }
  }

  /** Gives each host its share, and returns those that have one. */
  private List<Site> assign(Program program) throws IOException {
    List<Integer> placement = place();
    List<Site> busy = new ArrayList<>();
    for (int host = 0; host < sites.size(); host++) {
      int here = host;
      List<Integer> ranks =
          IntStream.range(0, placement.size())
              .filter(rank -> placement.get(rank) == here)
              .boxed()
              .toList();
      Site site = sites.get(host);
      if (ranks.isEmpty()) {
        site.stop();
      } else {
        busy.add(site);
        expectAnswer(host);
        site.assign(new Assignment(ranks, placement.size(), setup, program));
      }
    }
    return busy;
  }

  private synchronized List<Integer> place() throws IOException {
    hostOfRank = plan.place(cores);
    attendance = new Attendance(hostOfRank.size());
    return hostOfRank;
  }

  /** Other hosts work by themselves once they are told to, but this one takes our own time. */
  private static List<Site> localLast(List<Site> sites) {
    List<Site> ordered = new ArrayList<>();
    for (Site site : sites) {
      ordered.add(site instanceof LocalSite ? ordered.size() : 0, site);
    }
    return ordered;
  }

  private void hear(int host, News news) {
    switch (news) {
      case News.Output lines -> output.write(lines);
      case News.Notice(String text) -> output.say(label(host) + text);
      case News.Opened(int count) -> opened(host, count);
      case News.Ready() -> answered(host);
      case News.Joined(int rank, String card) -> joined(rank, card);
      case News.Accounted(int rank, String text) -> accounts.put(rank, text);
      case News.Exited(int rank, int status) -> exited(rank, status);
      case News.Failed(Ending fault) -> fail(host, fault);
    }
  }

  private synchronized void expectAnswer(int host) {
    awaited.add(host);
  }

  private synchronized void opened(int host, int coreCount) {
    cores.set(host, coreCount);
    answered(host);
  }

  private synchronized void answered(int host) {
    awaited.remove(host);
    notifyAll();
  }

  /** Returns whether the job goes on. */
  private synchronized boolean awaitAnswers() throws InterruptedException {
    while (!over && !awaited.isEmpty()) {
      int silent = awaited.size();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!over && awaited.size() == silent && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
      if (!over && awaited.size() == silent) {
        fail(awaited.first(), Ending.silent(PATIENCE, sites.get(awaited.first()).lastWords()));
      }
    }
    return !over;
  }

  private synchronized void awaitOver() throws InterruptedException {
    while (!over) {
      wait();
    }
  }

  private synchronized void joined(int rank, String card) {
    requireNonNull(attendance)
        .join(rank, card)
        .ifPresent(roster -> sites.forEach(site -> site.admit(roster)));
    checkAttendance(attendance);
  }

  private synchronized void exited(int rank, int status) {
    if (status != 0) {
      fail(hostOfRank.get(rank), Ending.failed(rank, status));
      return;
    }
    requireNonNull(attendance).finish(rank);
    checkAttendance(attendance);
  }

  private void checkAttendance(Attendance ranks) {
    ranks.deserter().ifPresent(rank -> fail(hostOfRank.get(rank), Ending.neverJoined(rank)));
    if (ranks.allFinished()) {
      finish();
    }
  }

  private void fail(int host, Ending fault) {
    end(new Ending(fault.status(), label(host) + fault.cause()));
  }

  private synchronized void end(Ending fault) {
    if (ending == null) {
      ending = fault;
    }
    finish();
  }

  private synchronized void finish() {
    over = true;
    sites.forEach(Site::stop);
    notifyAll();
  }

  private synchronized Optional<Ending> fault() {
    return Optional.ofNullable(ending);
  }

  /** What goes before a line about a host. A job that stays on this machine needs nothing. */
  private String label(int host) {
    boolean stays = plan.hosts().size() == 1 && !launchAgent.isNeededFor(name(host));
    return stays ? "" : name(host).host() + ": ";
  }

  private HostName name(int host) {
    return plan.hosts().get(host).name();
  }
}
