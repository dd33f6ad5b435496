/* Programs whose end matters to the log and the timeline, for test_trace.py. */
#include <locale.h>
#include <mirrored/mirrored.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void must(MirroredStatus status) {
  if (status == MIRRORED_OK) return;
  fprintf(stderr, "%s\n", mirrored_last_error());
  exit(EXIT_FAILURE);
}

/* Never destroyed, but still reachable for a leak checker. */
static struct {
  MirroredContext *contexts[2];
  MirroredArray *arrays[2], *view, *tidied;
  MirroredSet *set;
  MirroredDat *dat;
  MirroredParloop *loop;
  MirroredTimer *timer;
} left;

static void *double_it(void *x) {
  must(mirrored_array_axpy(mirrored_scalar_real(1), x, x));
  return NULL;
}

static void make_array(size_t i, const char *name) {
  must(mirrored_context_create(NULL, &left.contexts[i]));
  must(mirrored_array_create_from(left.contexts[i], MIRRORED_FLOAT64, 1, (size_t[]){2},
                                  (double[]){1, 2}, &left.arrays[i]));
  must(mirrored_array_set_name(left.arrays[i], name));
}

static void tidy_up(void) {
  mirrored_array_destroy(left.tidied);
}

/* Two contexts and two threads. It ends inside a region, with work queued and nothing destroyed. */
static void untidy(void) {
  atexit(tidy_up);
  must(mirrored_trace_begin("before \"any\" context\n\xff"));
  make_array(0, "caf\xc3\xa9 \\ \x01\xc3");
  make_array(1, "second");
  must(mirrored_array_create(left.contexts[0], MIRRORED_INT8, 0, NULL, &left.tidied));
  must(mirrored_array_view(left.arrays[0], 0, 1, &left.view));
  must(mirrored_set_create(left.contexts[0], 3, &left.set));
  must(mirrored_dat_create(left.set, MIRRORED_INT8, 1, &left.dat));
  must(mirrored_dat_set_name(left.dat, "field"));
  must(mirrored_parloop_create(left.set, "idle", "void idle(void) {}", &left.loop));
  must(mirrored_timer_create(left.contexts[0], &left.timer));
  pthread_t thread;
  if (pthread_create(&thread, NULL, double_it, left.arrays[1])) exit(EXIT_FAILURE);
  pthread_join(thread, NULL);
  double_it(left.arrays[0]);
}

static void run_regions(const char *name, int count) {
  for (int i = 0; i < count; i++) {
    must(mirrored_trace_begin(name));
    must(mirrored_trace_end());
  }
}

static void forking(void) {
  make_array(0, "parent's");
  run_regions("parent", 1);
  if (fork() == 0) {
    make_array(1, "child's");
    run_regions("child", 1);
  }
  wait(NULL);
}

static void *run_leg(void *stays_open) {
  must(mirrored_trace_begin("leg"));
  if (!stays_open) must(mirrored_trace_end());
  return NULL;
}

static void relay(void) {
  for (int i = 0; i < 20; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_leg, i == 10 ? &left : NULL)) exit(EXIT_FAILURE);
    pthread_join(thread, NULL);
  }
}

static void killed(void) {
  run_regions("step", 3000);
  raise(SIGKILL);
}

static void out_of_room(void) {
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
  run_regions("step", 3000);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*play)(void);
  } scenes[] = {{"untidy", untidy},
                {"forking", forking},
                {"relay", relay},
                {"killed", killed},
                {"full", out_of_room}};
  if (!setlocale(LC_ALL, "")) return EXIT_FAILURE;
  for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
    if (argc == 2 && strcmp(argv[1], scenes[i].name) == 0) scenes[i].play();
}
