set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_library(GMP gmp REQUIRED)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# Tracing comparisons would slow every loop, and arithmetic compares no values. The depth of the stack varies with
# its alignment, so tracing that would make a seeded run differ from the last.
set(coverage -fno-sanitize-coverage=trace-cmp,stack-depth)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-gline-tables-only;${sanitizers};${coverage}>")
add_link_options(${sanitizers})
add_subdirectory(../../src src EXCLUDE_FROM_ALL)
add_subdirectory(../../adapters/openssl openssl EXCLUDE_FROM_ALL)

add_library(harness STATIC harness.c numbers.c ../../cli/cli.c ../../cli/fields.c ../../cli/lines.c ../../cli/number.c ../../cli/tuning_file.c)
target_include_directories(harness PUBLIC . ../../cli)
target_link_libraries(harness PUBLIC modlane_static ${GMP})

# fuzz_NAME, and planted_NAME, in which one file of the product has `wrong` in place of `right`.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PLANT_IN;RIGHT;WRONG" "SOURCES;LINK")
  add_library(${name}_target OBJECT ${arg_SOURCES})
  target_link_libraries(${name}_target PUBLIC harness ${arg_LINK})
  add_executable(fuzz_${name} $<TARGET_OBJECTS:${name}_target>)
  target_link_libraries(fuzz_${name} PRIVATE harness ${arg_LINK})

  set(original ${PROJECT_SOURCE_DIR}/${arg_PLANT_IN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} source)
  string(REPLACE "${arg_RIGHT}" "${arg_WRONG}" planted "${source}")
  if(planted STREQUAL source)
    message(FATAL_ERROR "${arg_PLANT_IN} no longer has '${arg_RIGHT}'; plant another fault")
  endif()
  file(CONFIGURE OUTPUT planted_${name}.c CONTENT "@planted@" @ONLY)
  add_executable(planted_${name} $<TARGET_OBJECTS:${name}_target> ${CMAKE_CURRENT_BINARY_DIR}/planted_${name}.c)
  target_link_libraries(planted_${name} PRIVATE harness modlane_internal ${arg_LINK})
endfunction()

add_fuzzer(jobs SOURCES jobs.c
  PLANT_IN cli/fields.c RIGHT "digits == 3" WRONG "digits >= 3")
add_fuzzer(tuning SOURCES tuning.c LINK modlane_internal -Wl,--wrap=modlane_cpu_name
  PLANT_IN src/kernel/choice/tuning.c RIGHT "r->detail_len - used" WRONG "r->detail_len")
file(GLOB sources CONFIGURE_DEPENDS padding/*.c)
add_fuzzer(padding SOURCES ${sources} LINK modlane_openssl_static OpenSSL::Crypto
  PLANT_IN src/rsa/encryption.c RIGHT "encoded[0] | (separator ^ 1)" WRONG "separator ^ 1")
file(GLOB sources CONFIGURE_DEPENDS api/*.c)
add_fuzzer(api SOURCES ${sources}
  PLANT_IN src/mod/integer.c RIGHT "limbs_for(max_size(a_len, b_len))" WRONG "limbs_for(a_len)")
