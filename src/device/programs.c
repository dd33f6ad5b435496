#include "device/programs.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/trace.h"
#include "device/disk_cache.h"

/* A recipe with its generator, or the description of a source with none. */
typedef struct {
  Generator generate;
  const void *bytes;
  size_t size;
} Key;

struct ProgramEntry {
  ProgramEntry *next;
  Program *program;
  Kernels kernels;
  Generator generate;
  size_t size;
  char bytes[];
};

void programs_init(Programs *programs, Device *device, Counters *counters) {
  programs->device = device;
  programs->counters = counters;
  pthread_mutex_init(&programs->building, NULL);
}

void programs_free(Programs *programs) {
  for (size_t i = 0; i < PROGRAM_BUCKETS; i++) {
    for (ProgramEntry *entry = programs->buckets[i], *next = NULL; entry; entry = next) {
      next = entry->next;
      programs->device->backend->unload(entry->program);
      free(entry);
    }
  }
  pthread_mutex_destroy(&programs->building);
}

/* Takes the program over, even if it fails. */
static MirroredStatus find_kernels(const Backend *backend, Program *program,
                                   const ProgramSource *source, ProgramEntry *entry) {
  const char *name = source->entry ? source->entry : "mirrored_run";
  MirroredStatus status = backend->find_kernel(program, name, &entry->kernels.run);
  if (status == MIRRORED_OK && source->has_finish)
    status = backend->find_kernel(program, "mirrored_finish", &entry->kernels.finish);
  if (status == MIRRORED_OK) {
    entry->program = program;
  } else {
    backend->unload(program);
  }
  return status;
}

/* A program on its way into an entry. */
typedef struct {
  Programs *programs;
  const ProgramSource *source;
  ProgramEntry *entry;
  Text identity; /* everything that decides the binary */
  Text tried;    /* the stored binary that was last read, which is not loaded twice */
} Build;

static bool load_stored(Build *build, const DiskCache *cache) {
  Device *device = build->programs->device;
  const Backend *backend = device->backend;
  Program *program = NULL;
  Text binary = {0};
  bool is_new = disk_cache_read(cache, &build->identity, &binary) &&
                (binary.length != build->tried.length ||
                 memcmp(binary.data, build->tried.data, binary.length) != 0);
  text_free(&build->tried);
  build->tried = binary;
  return is_new && backend->load(device, binary.data, binary.length, &program) == MIRRORED_OK &&
         find_kernels(backend, program, build->source, build->entry) == MIRRORED_OK;
}

/* cache may be NULL. */
static MirroredStatus compile_and_store(const Build *build, const DiskCache *cache) {
  Device *device = build->programs->device;
  const Backend *backend = device->backend;
  Program *program = NULL;
  Text binary = {0};
  const ProgramSource *given = build->source;
  const Source source = {given->text.data, given->flags ? given->flags : "", given->entry != NULL};
  Nanoseconds began = clock_now();
  MirroredStatus status = TRACED(
      BUILD, "build", NULL, backend->compile(device, &source, cache ? &binary : NULL, &program));
  build->programs->compiling += clock_now() - began;
  if (status == MIRRORED_OK) {
    counter_add(build->programs->counters, MIRRORED_KERNEL_BUILDS, 1);
    status = find_kernels(backend, program, build->source, build->entry);
  }
  if (status == MIRRORED_OK && cache && binary.length && !binary.failed)
    disk_cache_write(cache, &build->identity, &binary);
  text_free(&binary);
  return status;
}

/* A stored binary that does not load is built again. A warm start takes no lock. */
static MirroredStatus load_or_store(Build *build, const DiskCache *cache) {
  if (load_stored(build, cache)) return MIRRORED_OK;
  int lock = disk_cache_lock(cache, &build->identity);
  MirroredStatus status = load_stored(build, cache) ? MIRRORED_OK : compile_and_store(build, cache);
  disk_cache_unlock(cache, &build->identity, lock);
  return status;
}

static MirroredStatus load_or_compile(Build *build) {
  if (build->source->reads_files) return compile_and_store(build, NULL);
  DiskCache cache;
  TRY(disk_cache_open(&cache));
  MirroredStatus status =
      disk_cache_is_open(&cache) ? load_or_store(build, &cache) : compile_and_store(build, NULL);
  disk_cache_close(&cache);
  return status;
}

/* A NUL, which none of the parts can hold, keeps them apart. */
static void describe_source(const ProgramSource *source, Text *description) {
  text_append(description, source->text.data, source->text.length);
  const char *const parts[] = {source->flags, source->entry};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    text_append(description, "", 1);
    if (parts[i]) text_add(description, parts[i]);
  }
}

static MirroredStatus fill_entry(Programs *programs, const ProgramSource *source,
                                 ProgramEntry *entry) {
  TRY(text_status(&source->text));
  Build build = {.programs = programs, .source = source, .entry = entry};
  Device *device = programs->device;
  MirroredStatus status = device->backend->describe_compiler(device, &build.identity);
  describe_source(source, &build.identity);
  if (status == MIRRORED_OK) status = text_status(&build.identity);
  if (status == MIRRORED_OK) status = load_or_compile(&build);
  text_free(&build.identity);
  text_free(&build.tried);
  return status;
}

static MirroredStatus create_entry(Programs *programs, Key key, const ProgramSource *source,
                                   ProgramEntry **made) {
  ProgramEntry *entry = calloc(1, sizeof *entry + key.size);
  if (!entry) return FAIL_HOST_MEMORY("a program");
  entry->generate = key.generate;
  entry->size = key.size;
  memcpy(entry->bytes, key.bytes, key.size);

  ProgramSource generated = {0};
  MirroredStatus status = source ? MIRRORED_OK : key.generate(key.bytes, &generated);
  if (status == MIRRORED_OK) status = fill_entry(programs, source ? source : &generated, entry);
  text_free(&generated.text);
  if (status == MIRRORED_OK) {
    *made = entry;
  } else {
    free(entry);
  }
  return status;
}

static ProgramEntry *search(ProgramEntry *entry, Key key) {
  while (entry && (entry->generate != key.generate || entry->size != key.size ||
                   memcmp(entry->bytes, key.bytes, key.size) != 0))
    entry = entry->next;
  return entry;
}

static MirroredStatus obtain(Programs *programs, Key key, const ProgramSource *source,
                             Kernels *kernels) {
  ProgramEntry *_Atomic *bucket =
      &programs->buckets[hash_bytes(0, key.bytes, key.size) % PROGRAM_BUCKETS];
  ProgramEntry *entry = search(*bucket, key);
  if (!entry) {
    MirroredStatus status = MIRRORED_OK;
    pthread_mutex_lock(&programs->building);
    entry = search(*bucket, key);
    if (!entry && (status = create_entry(programs, key, source, &entry)) == MIRRORED_OK) {
      entry->next = *bucket;
      *bucket = entry;
    }
    pthread_mutex_unlock(&programs->building);
    TRY(status);
  }
  *kernels = entry->kernels;
  return MIRRORED_OK;
}

MirroredStatus programs_from_recipe(Programs *programs, Generator generate, const void *recipe,
                                    size_t recipe_bytes, Kernels *kernels) {
  return obtain(programs, (Key){generate, recipe, recipe_bytes}, NULL, kernels);
}

MirroredStatus programs_from_source(Programs *programs, const ProgramSource *source,
                                    Kernels *kernels) {
  TRY(text_status(&source->text));
  Text key = {0};
  describe_source(source, &key);
  MirroredStatus status = text_status(&key);
  if (status == MIRRORED_OK)
    status = obtain(programs, (Key){NULL, key.data, key.length}, source, kernels);
  text_free(&key);
  return status;
}
