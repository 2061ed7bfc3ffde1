/* What the C tests share. */
#include "opfit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define TEXT opfitStringRefCreateFromCString

static inline void check(bool holds, const char *condition, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: %s\nlast error: %s\n", line, condition, opfitGetLastError());
    exit(1);
  }
}

static inline bool is(OpfitStringRef text, const char *expected) {
  return opfitStringRefEqual(text, TEXT(expected));
}

/* Whether the latest failure's message has `part`. */
static inline bool said(const char *part) { return strstr(opfitGetLastError(), part) != NULL; }

static inline int done(void) { return puts("ok") < 0; }

#define FLOAT_MODEL                                                                                \
  "func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {\n"                                        \
  "  %0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>\n"                                        \
  "  %1 = tosa.exp %0 : (tensor<4xf32>) -> tensor<4xf32> loc(\"head/exp\")\n"                      \
  "  return %1 : tensor<4xf32>\n"                                                                  \
  "}\n"
