file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(modlane_provider MODULE ${sources})
target_include_directories(modlane_provider PRIVATE ${PROJECT_SOURCE_DIR}/adapters/openssl)
target_link_libraries(modlane_provider PRIVATE modlane_openssl_static OpenSSL::Crypto ${CMAKE_DL_LIBS})
set_target_properties(modlane_provider PROPERTIES OUTPUT_NAME modlane PREFIX "" C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ossl-modules)
target_link_options(modlane_provider PRIVATE LINKER:-z,now LINKER:-z,defs LINKER:--exclude-libs,ALL)

# OPENSSL_CONF replaces the system's file, so ours includes it.
get_filename_component(openssl_prefix ${OPENSSL_INCLUDE_DIR} DIRECTORY)
find_file(MODLANE_SYSTEM_OPENSSL_CONF openssl.cnf PATHS ${openssl_prefix}/ssl /etc/pki/tls /etc/ssl NO_DEFAULT_PATH)
set(include_system_config "")
set(start_sections openssl_init default_conf openssl_def nodejs_init)
if(EXISTS ${MODLANE_SYSTEM_OPENSSL_CONF})
  set(include_system_config ".include \"${MODLANE_SYSTEM_OPENSSL_CONF}\"")
  set(names_a_start "^[ \t]*(openssl|nodejs)_conf[ \t]*=[ \t]*([A-Za-z0-9_]+).*")
  file(STRINGS ${MODLANE_SYSTEM_OPENSSL_CONF} named REGEX ${names_a_start})
  list(TRANSFORM named REPLACE ${names_a_start} "\\2")
  list(APPEND start_sections ${named})
  list(REMOVE_DUPLICATES start_sections)
endif()
set(start_sections_with_modlane "")
foreach(section IN LISTS start_sections)
  string(APPEND start_sections_with_modlane "[${section}]
providers.modlane = modlane_alone
alg_section.modlane = modlane_properties
providers = modlane_default_alone
")
endforeach()

set(module $<TARGET_FILE:modlane_provider>)
set(config_folder ${PROJECT_BINARY_DIR})
configure_file(default.cnf ${config_folder}/default.cnf COPYONLY)
configure_file(openssl.cnf.in for_this_build.cnf @ONLY)
file(GENERATE OUTPUT ${config_folder}/openssl.cnf INPUT ${CMAKE_CURRENT_BINARY_DIR}/for_this_build.cnf)
# These are known only when it is installed.
set(module @module@)
set(config_folder @config_folder@)
configure_file(openssl.cnf.in to_install.cnf.in @ONLY)
