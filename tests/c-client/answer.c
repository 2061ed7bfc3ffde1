/* Prints the C library's answer to one question, for compare.py.
 *
 *   answer type TEXT            the type as it prints, or "null: " and the message
 *   answer check TARGET FILE    the verdict and the operators, then each diagnostic's code and message
 *   answer infer FILE           each smallest target
 */
#include "opfit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_line(OpfitStringRef text, void *unused) {
  (void)unused;
  printf("%.*s\n", (int)text.length, text.data);
}

static void answer_type(const char *text) {
  OpfitContext context = opfitContextCreate();
  opfitDialectHandleRegisterDialect(opfitGetDialectHandle__amdgpu__(), context);
  OpfitType type = opfitTypeParseGet(context, opfitStringRefCreateFromCString(text));
  if (opfitTypeIsNull(type))
    printf("null: %s\n", opfitGetLastError());
  else
    opfitTypePrint(type, put_line, NULL);
  opfitContextDestroy(context);
}

static OpfitReport run(OpfitChecker checker, const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char *model = size < 0 ? NULL : malloc(size + 1);
  if (!model || fseek(file, 0, SEEK_SET) != 0 || fread(model, 1, size, file) != (size_t)size) {
    perror(path);
    exit(2);
  }
  OpfitReport report = opfitCheckerRun(checker, model, size);
  opfitCheckerDestroy(checker);
  free(model);
  fclose(file);
  return report;
}

static void answer_check(const char *spelling, const char *path) {
  OpfitTarget target = opfitTargetParse(opfitStringRefCreateFromCString(spelling));
  OpfitReport report = run(opfitCheckerCreate(target), path);
  if (opfitReportIsNull(report))
    puts("error");
  else
    printf("%s %zu\n", opfitReportFits(report) ? "pass" : "fail", opfitReportGetNumOperators(report));
  for (size_t i = 0; i < opfitReportGetNumDiagnostics(report); i++) {
    OpfitDiagnostic diagnostic = opfitReportGetDiagnostic(report, i);
    OpfitStringRef code = opfitDiagnosticGetCode(diagnostic);
    printf("%.*s ", (int)code.length, code.data);
    put_line(opfitDiagnosticGetMessage(diagnostic), NULL);
  }
  opfitReportDestroy(report);
  opfitTargetDestroy(target);
}

static void answer_infer(const char *path) {
  OpfitReport report = run(opfitCheckerCreateForInference(), path);
  for (size_t i = 0; i < opfitReportGetNumSmallestTargets(report); i++) {
    OpfitTarget target = opfitTargetParse(opfitReportGetSmallestTarget(report, i));
    put_line(opfitTargetGetText(target), NULL);
    opfitTargetDestroy(target);
  }
  opfitReportDestroy(report);
}

int main(int count, char **words) {
  if (count == 3 && strcmp(words[1], "type") == 0)
    answer_type(words[2]);
  else if (count == 4 && strcmp(words[1], "check") == 0)
    answer_check(words[2], words[3]);
  else if (count == 3 && strcmp(words[1], "infer") == 0)
    answer_infer(words[2]);
  else
    return 2;
  return 0;
}
