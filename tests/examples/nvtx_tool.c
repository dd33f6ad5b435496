/* Stands in for Nsight: attaches through the toolkit's own declarations, and prints each range. */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int NVTX_API push(const char *title) {
  return printf("push %s\n", title);
}

static int NVTX_API pop(void) {
  return puts("pop");
}

/* Real tools fill in every function of the modules that they know. */
static int fill_in(const NvtxExportTableCallbacks *callbacks, NvtxCallbackModule module,
                   unsigned expected, NvtxFunctionTable *table) {
  unsigned size = 0;
  if (!callbacks->GetModuleFunctionTable(module, table, &size) || size != expected) return 0;
  for (unsigned i = 1; i < size; i++) *(*table)[i] = NULL;
  return 1;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table);

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
  const NvtxExportTableVersionInfo *version = get_table(NVTX_ETID_VERSIONINFO);
  NvtxFunctionTable table = NULL;
  if (callbacks->struct_size != sizeof *callbacks || version->struct_size != sizeof *version ||
      version->version != NVTX_VERSION || get_table(NVTX_ETID_RESERVED0) ||
      callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_SIZE, &table, NULL) ||
      !fill_in(callbacks, NVTX_CB_MODULE_CUDA, NVTX_CBID_CUDA_SIZE, &table) ||
      !fill_in(callbacks, NVTX_CB_MODULE_OPENCL, NVTX_CBID_OPENCL_SIZE, &table) ||
      !fill_in(callbacks, NVTX_CB_MODULE_CUDART, NVTX_CBID_CUDART_SIZE, &table) ||
      !fill_in(callbacks, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_SIZE, &table) ||
      !fill_in(callbacks, NVTX_CB_MODULE_SYNC, NVTX_CBID_SYNC_SIZE, &table) ||
      !fill_in(callbacks, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_SIZE, &table))
    return 0;
  version->SetInjectionNvtxVersion(NVTX_VERSION);
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
