/* Growing strings, and the files that they are read from. */
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "support/folders.h"
#include "support/harness.h"

TEST(a_new_text_is_the_empty_string, ANY_DEVICE) {
  Text text = {0};
  ck_assert_str_eq(text_string(&text), "");
  ASSERT_OK(text_status(&text));
  text_free(&text);
}

TEST(a_text_keeps_its_start_while_it_grows, ANY_DEVICE) {
  Text text = {0};
  for (int i = 0; i < 1000; i++) text_printf(&text, "%03d,", i);
  text_add(&text, "end");
  ck_assert_uint_eq(text.length, 4003);
  ck_assert_uint_eq(strlen(text_string(&text)), 4003);
  ck_assert_mem_eq(text.data, "000,001,", 8);
  ck_assert_str_eq(text.data + 3992, "998,999,end");
  text_free(&text);
}

TEST(braces_indent_lines, ANY_DEVICE) {
  Text text = {0};
  text_line(&text, "void f(int %s) {", "x");
  text_line(&text, "if (x) {");
  text_line(&text, "x = %d;", 1);
  text_line(&text, "} else {");
  text_line(&text, "x = %d;", 2);
  text_line(&text, "}");
  text_line(&text, "}");
  ck_assert_str_eq(text_string(&text), "void f(int x) {\n"
                                       "  if (x) {\n"
                                       "    x = 1;\n"
                                       "  } else {\n"
                                       "    x = 2;\n"
                                       "  }\n"
                                       "}\n");
  text_free(&text);
}

TEST(a_file_gives_back_every_byte, ANY_DEVICE) {
  enum { BYTES = 100000 };
  unsigned char *bytes = test_allocate(BYTES, 1);
  for (size_t i = 0; i < BYTES; i++) bytes[i] = (unsigned char)(i % 251);
  const char *path = test_path(test_folder(), "file");
  ck_assert(file_create(path, bytes, BYTES));
  Text text = {0};
  ck_assert(file_read(path, &text));
  ck_assert_uint_eq(text.length, BYTES);
  ck_assert(memcmp(text.data, bytes, BYTES) == 0);
  text_free(&text);
}

TEST(creating_a_file_never_replaces_one, ANY_DEVICE) {
  const char *path = test_path(test_folder(), "file");
  ck_assert(file_create(path, "first", 5));
  ck_assert(!file_create(path, "second", 6));
  Text text = {0};
  ck_assert(file_read(path, &text));
  ck_assert_str_eq(text_string(&text), "first");
  text_free(&text);
}

TEST(a_folder_comes_with_its_parents_and_is_private, ANY_DEVICE) {
  umask(0);
  const char *parent = test_path(test_folder(), "a");
  const char *child = test_path(parent, "b/c");
  ck_assert(folder_create(child));
  ck_assert(folder_create(child));
  ck_assert_uint_eq(test_permissions(parent), 0700);
  ck_assert_uint_eq(test_permissions(child), 0700);
}
