/* The functions that the driver supplies: those behind printf and assert. */
#include <stdio.h>
#include <string.h>

#include "machine.h"
#include "real.h"

static const Frame *current_frame(const Thread *thread) {
  return &thread->stack->frames[thread->depth - 1];
}

static unsigned char *frame_parameter(const Thread *thread, PtxParameter parameter) {
  return thread->stack->bytes + current_frame(thread)->parameters + parameter.offset;
}

static uint64_t argument(const Thread *thread, size_t index) {
  PtxParameter parameter = current_frame(thread)->function->parameters.items[index];
  uint64_t value = 0;
  memcpy(&value, frame_parameter(thread, parameter), parameter.bytes < 8 ? parameter.bytes : 8);
  return value;
}

static uint64_t load(Thread *thread, uint64_t address, size_t bytes) {
  uint64_t value = 0;
  const Instruction *call = current_frame(thread)->call;
  memcpy(&value, ptx_locate(thread, call, GENERIC, address, bytes, READ), bytes);
  return value;
}

typedef struct {
  char text[1024];
} String;

static String load_string(Thread *thread, uint64_t address) {
  String string = {""};
  for (size_t i = 0; i + 1 < sizeof string.text; i++) {
    string.text[i] = (char)load(thread, address + i, 1);
    if (!string.text[i]) break;
  }
  return string;
}

HANDLER(assertion_failed) {
  String condition = load_string(thread, argument(thread, 0));
  String file = load_string(thread, argument(thread, 1));
  ptx_fault(thread, current_frame(thread)->call, PTX_TRAP, "%s:%u: assertion \"%s\" failed",
            file.text, (unsigned)argument(thread, 2), condition.text);
}

/* Prints one conversion. Its value is the next in a packed list, each at its own alignment. */
static void print_value(Thread *thread, const char *specification, char letter, uint64_t *next) {
  bool is_real = strchr("aAeEfFgG", letter);
  size_t bytes = is_real || strpbrk(specification, "lzjtsp") ? 8 : 4;
  *next = round_up(*next, bytes) + bytes;
  uint64_t value = load(thread, *next - bytes, bytes);
  if (is_real) {
    printf(specification, to_double(value));
  } else if (letter == 's') {
    String string = load_string(thread, value);
    printf(specification, string.text);
  } else if (letter == 'p') {
    printf("%#llx", (unsigned long long)value);
  } else if (bytes == 8) {
    printf(specification, (unsigned long long)value);
  } else {
    printf(specification, (unsigned)value);
  }
}

/* Its result is the number of values printed. */
HANDLER(print) {
  String format = load_string(thread, argument(thread, 0));
  uint64_t next = argument(thread, 1);
  uint32_t count = 0;
  for (const char *at = format.text; *at; at++) {
    char specification[32] = "";
    size_t length = *at == '%' ? 1 + strspn(at + 1, "#0- +.123456789hlzjt") : 0;
    if (length && length + 1 < sizeof specification && at[length] &&
        strchr("cdiouxXpsaAeEfFgG", at[length])) {
      print_value(thread, memcpy(specification, at, length + 1), at[length], &next);
      at += length;
      count++;
    } else {
      putchar(*at);
      at += at[0] == '%' && at[1] == '%';
    }
  }
  PtxParameter result = current_frame(thread)->function->results.items[0];
  memcpy(frame_parameter(thread, result), &count, sizeof count);
  return ptx_return(thread, in, r);
}

bool ptx_link_builtin(Object *object) {
  static const struct {
    const char *name;
    size_t parameters, results;
    Instruction code;
  } builtins[] = {{"vprintf", 2, 1, {.run = print}},
                  {"__assertfail", 5, 0, {.run = assertion_failed}}};
  Function *function = &object->function;
  for (size_t i = 0; i < COUNT(builtins); i++) {
    if (strcmp(object->region.name, builtins[i].name) == 0 &&
        function->parameters.count == builtins[i].parameters &&
        function->results.count == builtins[i].results) {
      function->code = &builtins[i].code;
      function->slots = FIXED_SLOTS;
    }
  }
  return function->code;
}
