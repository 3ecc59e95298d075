# Which kernels the target gets. Sets `kernel_sources` and `kernel_definitions`.
include(CheckCSourceCompiles)
function(target_is name condition)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" MODLANE_TARGET_IS_${name})
endfunction()

target_is(X86 "defined(__x86_64__) || defined(__i386__)")
target_is(X86_64 "defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)")
target_is(I686 "defined(__i386__)")
target_is(AARCH64 "defined(__AARCH64EL__) && defined(__LP64__) && defined(__linux__)")
target_is(ARM "defined(__ARMEL__) && __ARM_ARCH >= 6 && __ARM_ARCH_ISA_ARM && __ARM_FP && defined(__linux__)")
target_is(SPARC "defined(__sparc__) && !defined(__arch64__) && defined(__linux__)")

set(kernel_sources)
set(kernel_definitions)

# The methods over the SIMD layer are C, and only their own file gets the instruction set's flags. Their
# scalar steps have to stay scalar.
macro(add_simd_layer name)
  string(TOUPPER ${name} upper)
  list(APPEND kernel_sources kernel/simd2/${name}.c)
  list(APPEND kernel_definitions MLANE_${upper}_KERNELS)
  set_source_files_properties(kernel/simd2/${name}.c PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;${ARGN}")
endmacro()

if(MODLANE_TARGET_IS_X86)
  add_simd_layer(sse2 -msse2)
  if(NOT WIN32) # where gcc does not align the stack for 32-byte vectors
    add_simd_layer(avx2 -mavx2)
  endif()
elseif(MODLANE_TARGET_IS_AARCH64)
  add_simd_layer(neon)
elseif(MODLANE_TARGET_IS_ARM)
  add_simd_layer(neon -march=armv7-a -mfpu=neon)
endif()

if(MODLANE_32_BIT_LIMBS)
  list(APPEND kernel_definitions MODLANE_LIMB_BITS=32)
  return()
endif()
if(MODLANE_TARGET_IS_I686 AND NOT WIN32)
  list(APPEND kernel_definitions MLANE_CHOICES="kernel/choice/generated/i686.inc")
endif()

foreach(target X86_64 AARCH64 ARM SPARC)
  if(MODLANE_ASSEMBLY AND MODLANE_TARGET_IS_${target})
    set(CMAKE_ASM_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
    enable_language(ASM)
    set(CMAKE_ASM_FLAGS "${CMAKE_C_FLAGS} ${CMAKE_ASM_FLAGS}") # a cross build's -m32, for one
    string(TOLOWER ${target} name)
    set(folder kernel/${name})
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.c ${folder}/generated/*.S)
    list(APPEND kernel_sources ${found})
    list(APPEND kernel_definitions MLANE_ASSEMBLY MLANE_${target}_KERNELS MLANE_CHOICES="kernel/choice/generated/${name}.inc")
  endif()
endforeach()

if(MODLANE_SPARC_HAS_CIS)
  list(APPEND kernel_definitions MLANE_SPARC_HAS_CIS)
endif()
if(MODLANE_SPARC_UNROLL GREATER 1)
  find_package(Python3 REQUIRED)
  set(unrolled ${CMAKE_CURRENT_BINARY_DIR}/cis_unrolled_${MODLANE_SPARC_UNROLL}.S)
  file(GLOB generator ${PROJECT_SOURCE_DIR}/gen/*.py ${PROJECT_SOURCE_DIR}/gen/sparc/*.py)
  add_custom_command(OUTPUT ${unrolled} DEPENDS ${generator} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND Python3::Interpreter -m gen.sparc ${MODLANE_SPARC_UNROLL} ${unrolled} VERBATIM)
  list(TRANSFORM kernel_sources REPLACE ".*/sparc/generated/cis.S" ${unrolled})
endif()
