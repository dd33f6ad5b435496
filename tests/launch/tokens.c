#include "launch/tokens.h"

#include "base/text.h"
#include "support/harness.h"

/* `expected` has each token of the list, then a bar. */
static void check_list(const Token *token, const char *expected) {
  Text found = {0};
  ASSERT_THAT(token[-1].kind == TOKEN_END, "nothing marks the start of the list");
  for (; token->kind != TOKEN_END; token++)
    text_printf(&found, "%.*s|", (int)token->length, token->text);
  ck_assert_str_eq(text_string(&found), expected);
  text_free(&found);
}

static void check_split(const char *text, const char *code, const char *directives) {
  Tokens tokens;
  ASSERT_OK(tokens_split(text, &tokens));
  check_list(tokens.code, code);
  check_list(tokens.directives, directives);
  tokens_free(&tokens);
}

TEST(a_number_is_one_token_with_its_exponent_and_suffix, HOST_ONLY) {
  check_split("x1=1.5e-3f+.5-0x1p+2*7ULL;", "x1|=|1.5e-3f|+|.5|-|0x1p+2|*|7ULL|;|", "");
}

TEST(comments_are_not_tokens, HOST_ONLY) {
  check_split("a /* b\n } */ c // d \\\n e\nf /*/ g */", "a|c|f|", "");
}

TEST(quotes_hide_brackets_and_comments, HOST_ONLY) {
  check_split("\"/* \\\" {\" '}' '\\'' x", "\"/* \\\" {\"|'}'|'\\''|x|", "");
}

TEST(a_directive_runs_to_the_end_of_its_spliced_line, HOST_ONLY) {
  check_split("a\n  # define b \\\r\n c /* \n */ d\ne # f", "a|e|#|f|", "#|define|b|c|d|");
}

TEST(a_byte_order_mark_does_not_hide_a_directive, HOST_ONLY) {
  check_split("#if 1\nx", "x|", "#|if|1|");
}

TEST(unfinished_text_is_still_split, HOST_ONLY) {
  check_split("", "", "");
  check_split("a /* b", "a|", "");
  check_split("'a\nb \"c\\", "'a|b|\"c\\|", "");
}

TEST(a_bracket_knows_its_partner_unless_it_has_none, HOST_ONLY) {
  Tokens tokens;
  ASSERT_OK(tokens_split(") { ( a [ ] )", &tokens));
  const int partners[] = {0, 1, 6, 3, 5, 5, 6};
  for (size_t i = 0; i < LENGTH(partners); i++)
    ck_assert_int_eq(tokens.code[i].last - tokens.code, partners[i]);
  tokens_free(&tokens);
}

TEST(a_list_of_words_matches_only_whole_words, HOST_ONLY) {
  Tokens tokens;
  ASSERT_OK(tokens_split("min mi ax maximum max", &tokens));
  const bool listed[] = {true, false, false, false, true};
  for (size_t i = 0; i < LENGTH(listed); i++)
    ck_assert_int_eq(token_is_among(&tokens.code[i], " min max "), listed[i]);
  tokens_free(&tokens);
}

TEST(an_identifier_is_letters_digits_and_underscores, HOST_ONLY) {
  ck_assert(is_identifier("_mass2"));
  const char *const others[] = {"", "2mass", "a b", "a()", "a\n"};
  for (size_t i = 0; i < LENGTH(others); i++) ck_assert(!is_identifier(others[i]));
}
