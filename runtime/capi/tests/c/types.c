/* Contexts, dialects and types, through MLIR's names. */
#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Dialect/AMDGPU.h"
#include "test.h"

static void compare(MlirStringRef text, void *expected) {
  CHECK(is(text, *(const char **)expected));
  *(const char **)expected = NULL;
}

static bool prints(MlirType type, const char *expected) {
  mlirTypePrint(type, compare, &expected);
  return expected == NULL;
}

static bool refused(MlirType type, const char *why) { return mlirTypeIsNull(type) && said(why); }

int main(void) {
  MlirDialectHandle amdgpu = mlirGetDialectHandle__amdgpu__();
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirDialectHandleInsertDialect(amdgpu, registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  MlirContext other = mlirContextCreate();

  MlirType half = mlirF16TypeGet(context), i32 = mlirIntegerTypeGet(context, 32);
  MlirType gather = mlirAMDGPUTDMGatherBaseTypeGet(context, half, i32);
  CHECK(prints(gather, "!amdgpu.tdm_gather_base<f16, i32>"));
  CHECK(mlirTypeEqual(gather, mlirTypeParseGet(context, TEXT("!amdgpu<tdm_gather_base<f16,i32>>"))));
  CHECK(mlirTypeIsAAMDGPUTDMGatherBaseType(gather) && !mlirTypeIsAAMDGPUTDMBaseType(gather));
  CHECK(mlirTypeIDEqual(mlirTypeGetTypeID(gather), mlirAMDGPUTDMGatherBaseTypeGetTypeID()));
  CHECK(mlirTypeEqual(mlirAMDGPUTDMGatherBaseTypeGetIndexType(gather), i32));
  CHECK(is(mlirAMDGPUDsBarrierStateTypeGetName(), "amdgpu.ds_barrier_state"));
  CHECK(mlirContextEqual(mlirTypeGetContext(gather), context));
  CHECK(mlirDialectEqual(mlirTypeGetDialect(gather), mlirDialectHandleLoadDialect(amdgpu, context)));
  CHECK(is(mlirDialectGetNamespace(mlirTypeGetDialect(half)), "builtin"));
  CHECK(mlirTypeIsAFloat(half) && mlirTypeIsAF16(half) && mlirFloatTypeGetWidth(half) == 16);
  CHECK(mlirIntegerTypeIsSignless(i32) && mlirIntegerTypeGetWidth(i32) == 32);
  CHECK(prints(mlirIntegerTypeUnsignedGet(context, 8), "ui8"));
  CHECK(prints(mlirFloat8E4M3B11FNUZTypeGet(context), "f8E4M3B11FNUZ"));
  CHECK(*opfitGetLastError() == 0);

  /* LLVM 22 crashes on each of these. */
  int64_t shape[] = {4};
  MlirType odd[] = {mlirIndexTypeGet(context), mlirVectorTypeGet(1, shape, i32),
                    mlirComplexTypeGet(half)};
  for (int i = 0; i < 3; i++) {
    opfitClearError();
    CHECK(refused(mlirAMDGPUTDMGatherBaseTypeGet(context, odd[i], i32), "8, 16, 32 or 64 bits"));
    CHECK(!mlirTypeIsNull(mlirAMDGPUTDMBaseTypeGet(context, odd[i])));
  }

  MlirType null = {NULL};
  CHECK(refused(mlirAMDGPUTDMGatherBaseTypeGet(context, half, half), "i16 or i32, not `f16`"));
  CHECK(refused(mlirAMDGPUTDMBaseTypeGet(context, null), "the type is null"));
  CHECK(refused(mlirAMDGPUTDMBaseTypeGet(context, mlirF32TypeGet(other)), "another context"));
  CHECK(refused(mlirAMDGPUTDMBaseTypeGetElementType(gather), "is not of the form"));
  CHECK(refused(mlirIntegerTypeGet(context, ~0u), "bits at most"));
  CHECK(refused(mlirVectorTypeGet(-1, shape, half), "a rank cannot be -1"));
  CHECK(refused(mlirVectorTypeGet(1, NULL, half), "the shape is null"));
  CHECK(refused(mlirTypeParseGet(context, mlirStringRefCreate(NULL, 3)), "the text is null"));
  CHECK(refused(mlirTypeParseGet(context, mlirStringRefCreate("\xff\0", 2)), "expected a type"));
  CHECK(mlirIntegerTypeGetWidth(half) == 0 && said("`f16` is no integer type"));
  mlirTypePrint(half, NULL, NULL);
  CHECK(said("the callback is null"));

  CHECK(refused(mlirAMDGPUTDMDescriptorTypeGet(other), "`amdgpu` is not registered"));
  CHECK(mlirDialectIsNull(mlirContextGetOrLoadDialect(other, TEXT("amdgpu"))));
  mlirContextAppendDialectRegistry(other, registry);
  MlirDialect loaded = mlirContextGetOrLoadDialect(other, TEXT("amdgpu"));
  CHECK(mlirContextEqual(mlirDialectGetContext(loaded), other));
  CHECK(!mlirDialectEqual(loaded, mlirTypeGetDialect(gather)));

  OpfitTarget has = opfitTargetParse(TEXT("rocm -mcpu=gfx1250"));
  OpfitTarget lacks = opfitTargetParse(TEXT("rocm -mcpu=gfx950"));
  CHECK(opfitTargetHasType(has, gather));
  CHECK(!opfitTargetHasType(lacks, gather) && said("`gfx950` lacks") && said("gfx1250 and"));

  opfitTargetDestroy(has);
  opfitTargetDestroy(lacks);
  mlirDialectRegistryDestroy(registry);
  mlirContextDestroy(other);
  mlirContextDestroy(context);
  return done();
}
