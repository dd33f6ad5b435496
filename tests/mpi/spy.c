#include "spy.h"

typedef struct {
  MPI_Request handle;
  bool sends;
  size_t bytes;
} Request;

Traffic traffic;

static Request requests[4096];
static size_t request_count;
static uint64_t checked_exchanges;
static bool has_context, awaits_wait;

void spy_forget(void) {
  traffic = (Traffic){0};
  checked_exchanges = 0;
  has_context = awaits_wait = false;
}

size_t spy_requests(void) {
  return request_count;
}

size_t exchanges_since_check(void) {
  return test_counter(MIRRORED_HALO_EXCHANGES) - checked_exchanges;
}

static void start_counting(void) {
  spy_forget();
  checked_exchanges = test_counter(MIRRORED_HALO_EXCHANGES);
  has_context = true;
}

void forget_traffic(void) {
  start_counting();
  test_forget_copies();
}

void check_traffic(const char *file, int line, size_t exchanges, size_t sends) {
  if (exchanges_since_check() != exchanges || traffic.sends != sends)
    test_fail(file, line, "%zu exchanges sent %zu messages, not %zu and %zu",
              exchanges_since_check(), traffic.sends, exchanges, sends);
  start_counting();
}

/* ---- Messages ---- */

static size_t bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return (size_t)count * (size_t)size;
}

static uint64_t launches(void) {
  return has_context ? test_counter(MIRRORED_KERNEL_LAUNCHES) : 0;
}

static void note_send(size_t bytes) {
  traffic.sends++;
  traffic.bytes_sent += bytes;
  traffic.launches_at_send = launches();
  awaits_wait = true;
}

static void note_wait(void) {
  if (awaits_wait) traffic.launches_at_wait = launches();
  awaits_wait = false;
}

static int remember(int result, const MPI_Request *handle, Request request) {
  ASSERT_THAT(request_count < LENGTH(requests), "too many persistent requests");
  request.handle = *handle;
  requests[request_count++] = request;
  return result;
}

static Request *find(MPI_Request handle) {
  for (size_t i = 0; i < request_count; i++)
    if (requests[i].handle == handle) return &requests[i];
  test_fail(__FILE__, __LINE__, "a request is not a persistent one");
}

static void note_start(MPI_Request handle) {
  const Request *request = find(handle);
  if (request->sends) note_send(request->bytes);
  traffic.receives += !request->sends;
}

/* Each MPI names the parameters in its own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int rank, int tag,
                  MPI_Comm comm, MPI_Request *handle) {
  ASSERT_THAT(comm != MPI_COMM_WORLD, "the library sends on the application's communicator");
  return remember(PMPI_Send_init(buffer, count, type, rank, tag, comm, handle), handle,
                  (Request){.sends = true, .bytes = bytes_of(count, type)});
}

int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                  MPI_Request *handle) {
  return remember(PMPI_Recv_init(buffer, count, type, rank, tag, comm, handle), handle,
                  (Request){.sends = false});
}

int MPI_Request_free(MPI_Request *handle) {
  Request *request = find(*handle);
  *request = requests[--request_count];
  return PMPI_Request_free(handle);
}

int MPI_Start(MPI_Request *handle) {
  note_start(*handle);
  return PMPI_Start(handle);
}

int MPI_Startall(int count, MPI_Request handles[]) {
  for (int i = 0; i < count; i++) note_start(handles[i]);
  return PMPI_Startall(count, handles);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *handle) {
  note_send(bytes_of(count, type));
  return PMPI_Isend(buffer, count, type, rank, tag, comm, handle);
}

int MPI_Wait(MPI_Request *handle, MPI_Status *status) {
  note_wait();
  return PMPI_Wait(handle, status);
}

int MPI_Waitall(int count, MPI_Request handles[], MPI_Status *statuses) {
  note_wait();
  return PMPI_Waitall(count, handles, statuses);
}

/* ---- Collectives ---- */

#define COLLECTIVE(name, parameters, ...) \
  int MPI_##name parameters {             \
    traffic.collectives++;                \
    return PMPI_##name(__VA_ARGS__);      \
  }

COLLECTIVE(Barrier, (MPI_Comm comm), comm)
COLLECTIVE(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm), data, count,
           type, root, comm)
COLLECTIVE(Reduce,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
            MPI_Comm comm),
           in, out, count, type, op, root, comm)
COLLECTIVE(Allreduce,
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm), in,
           out, count, type, op, comm)
COLLECTIVE(Allgather,
           (const void *in, int sent, MPI_Datatype from, void *out, int received, MPI_Datatype to,
            MPI_Comm comm),
           in, sent, from, out, received, to, comm)
COLLECTIVE(Alltoall,
           (const void *in, int sent, MPI_Datatype from, void *out, int received, MPI_Datatype to,
            MPI_Comm comm),
           in, sent, from, out, received, to, comm)

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
