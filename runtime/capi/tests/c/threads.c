/* Threads that share a context and a checker, each with its own last error. */
#include "test.h"

#include <pthread.h>

enum { THREADS = 8, TYPES = 200 };

static OpfitContext context;
static OpfitChecker checker;
static OpfitType made[THREADS][TYPES];

static void *work(void *slot) {
  OpfitType *types = slot;
  char own[32];
  snprintf(own, sizeof own, "thread%d", (int)((OpfitType(*)[TYPES])slot - made));
  CHECK(opfitTypeIsNull(opfitTypeParseGet(context, TEXT(own))));
  opfitDialectHandleLoadDialect(opfitGetDialectHandle__amdgpu__(), context);
  for (unsigned bits = 0; bits < TYPES; bits++)
    types[bits] = opfitAMDGPUTDMBaseTypeGet(context, opfitIntegerTypeGet(context, bits));
  OpfitReport report = opfitCheckerRun(checker, FLOAT_MODEL, strlen(FLOAT_MODEL));
  CHECK(opfitReportFits(report) && said(own));
  opfitReportDestroy(report);
  return NULL;
}

int main(void) {
  context = opfitContextCreate();
  checker = opfitCheckerCreateDefault();
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_create(&threads[i], NULL, work, made[i]) == 0);
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_join(threads[i], NULL) == 0);
  for (int i = 0; i < THREADS; i++)
    for (int j = 0; j < TYPES; j++)
      CHECK(!opfitTypeIsNull(made[i][j]) && opfitTypeEqual(made[i][j], made[0][j]));
  CHECK(*opfitGetLastError() == 0);
  opfitCheckerDestroy(checker);
  opfitContextDestroy(context);
  return done();
}
