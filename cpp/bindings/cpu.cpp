// A module of its own, compiled for the baseline: it must load before any vector code may.
// It does without pybind11, which would take longer to compile than one function deserves.
#include <Python.h>

#if defined(CORRSEL_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace {

// The number of instruction sets beyond the baseline, of AVX2 and AVX-512, that both the processor
// and the operating system support.
int vector_level() {
#if !defined(CORRSEL_X86)
  return 0;
#elif defined(_MSC_VER)
  const auto has = [](unsigned long long bits, unsigned mask) { return (bits & mask) == mask; };
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  if (!has(basic[2], 0x18001000)) return 0;                              // AVX, OSXSAVE, FMA
  if (!has(_xgetbv(0), 0x06) || !has(extended[1], 0x128)) return 0;      // BMI2, AVX2, BMI1
  return has(_xgetbv(0), 0xe6) && has(extended[1], 0xd0030000) ? 2 : 1;  // VL, BW, CD, DQ, F
#else
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return avx512 ? 2 : 1;
#endif
}

PyMethodDef methods[] = {
    {"vector_level", [](PyObject*, PyObject*) { return PyLong_FromLong(vector_level()); },
     METH_NOARGS},
    {}};
PyModuleDef definition{PyModuleDef_HEAD_INIT, "_cpu", nullptr, 0, methods};

}  // namespace

PyMODINIT_FUNC PyInit__cpu() { return PyModuleDef_Init(&definition); }
