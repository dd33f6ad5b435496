#include "workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/numbers.h"
#include "stack.h"

enum {
  STACK_STEP = 8 << 20,
  SPIN_NANOSECONDS = 100000, /* bridges the gaps between the launches of a solver */
  CACHE_LINE = 64,
};

/* The indices that one thread takes first. It gets the same ones in each launch of the same size,
 * so their data stays in its cache; a thread that runs out takes from the others. */
typedef struct {
  atomic_size_t next;
  size_t end;
  Workers *workers;
  pthread_t thread;
  char apart[CACHE_LINE];
} Share;

/* A worker reads the task only while it is counted in `inside` and has seen `round` odd, and the
 * caller changes the task only while `round` is even and nobody is inside. So the caller never
 * waits for a thread that is still waking up. */
struct Workers {
  WorkerTask task;
  const void *data;
  atomic_size_t round, inside, sleeping;
  atomic_bool busy, stopping;
  pthread_mutex_t mutex;
  pthread_cond_t wake;
  size_t threads, started;
  size_t stack_bytes; /* what a task may use on each of them */
  size_t forks;       /* as counted when the threads were started */
  bool tried_to_start;
  Share shares[];
};

/* The child of a fork has none of the threads, and their mutex may be in any state. */
static atomic_size_t forks;

static void count_fork(void) {
  forks++;
}

static void watch_forks(void) {
  pthread_atfork(NULL, NULL, count_fork);
}

static bool has_lost_threads(const Workers *workers) {
  return workers->tried_to_start && workers->forks != forks;
}

static void take_tasks(Workers *workers, size_t self) {
  for (size_t i = 0; i < workers->threads; i++) {
    Share *share = &workers->shares[(self + i) % workers->threads];
    while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
      size_t index = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed);
      if (index < share->end) workers->task(workers->data, index);
    }
  }
}

static void await_change(Workers *workers, size_t round) {
  for (Nanoseconds limit = clock_now() + SPIN_NANOSECONDS; clock_now() < limit; spin_once())
    if (workers->round != round || workers->stopping) return;
  pthread_mutex_lock(&workers->mutex);
  workers->sleeping++;
  while (workers->round == round && !workers->stopping)
    pthread_cond_wait(&workers->wake, &workers->mutex);
  workers->sleeping--;
  pthread_mutex_unlock(&workers->mutex);
}

static void *work(void *argument) {
  Share *share = argument;
  Workers *workers = share->workers;
  while (!workers->stopping) {
    size_t round = workers->round;
    if (round % 2) {
      workers->inside++;
      if (workers->round == round) take_tasks(workers, (size_t)(share - workers->shares));
      workers->inside--;
    }
    await_change(workers, round);
  }
  return NULL;
}

static void start(Workers *workers, size_t stack_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  workers->forks = forks;
  workers->tried_to_start = true;
  workers->stack_bytes = round_up(size_max(stack_bytes, 1), STACK_STEP);
  for (size_t i = 1; i < workers->threads; i++, workers->started++) {
    Share *share = &workers->shares[i];
    share->workers = workers;
    if (stack_start_thread(&share->thread, workers->stack_bytes, work, share) != 0) break;
  }
}

static void wake_all(Workers *workers) {
  pthread_mutex_lock(&workers->mutex);
  pthread_cond_broadcast(&workers->wake);
  pthread_mutex_unlock(&workers->mutex);
}

Workers *workers_create(size_t threads) {
  Workers *workers = calloc(1, sizeof *workers + threads * sizeof(Share));
  if (!workers) return NULL;
  workers->threads = threads;
  pthread_mutex_init(&workers->mutex, NULL);
  pthread_cond_init(&workers->wake, NULL);
  return workers;
}

static void join(Workers *workers) {
  workers->stopping = true;
  wake_all(workers);
  for (size_t i = 1; i <= workers->started; i++) pthread_join(workers->shares[i].thread, NULL);
  workers->started = 0;
  workers->stopping = false;
}

static void stop(Workers *workers) {
  join(workers);
  pthread_cond_destroy(&workers->wake);
  pthread_mutex_destroy(&workers->mutex);
}

void workers_destroy(Workers *workers) {
  if (workers && !has_lost_threads(workers)) stop(workers);
  free(workers);
}

/* Lost threads stay claimed. */
static bool claim(Workers *workers) {
  return !atomic_exchange(&workers->busy, true) && !has_lost_threads(workers);
}

void workers_run(Workers *workers, WorkerTask task, const void *data, size_t count,
                 size_t stack_bytes) {
  if (count < 2 || workers->threads < 2 || !claim(workers)) {
    for (size_t i = 0; i < count; i++) task(data, i);
    return;
  }
  if (!workers->tried_to_start || stack_bytes > workers->stack_bytes) {
    join(workers);
    start(workers, stack_bytes);
  }
  workers->task = task;
  workers->data = data;
  for (size_t i = 0; i < workers->threads; i++) {
    size_t first = divide_up(count * i, workers->threads);
    atomic_store_explicit(&workers->shares[i].next, first, memory_order_relaxed);
    workers->shares[i].end = divide_up(count * (i + 1), workers->threads);
  }
  workers->round++;
  if (workers->sleeping) wake_all(workers);
  take_tasks(workers, 0);
  workers->round++;
  for (Nanoseconds limit = clock_now() + SPIN_NANOSECONDS; workers->inside; spin_once())
    if (clock_now() > limit) sched_yield();
  workers->busy = false;
}
