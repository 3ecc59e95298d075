file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(modlane_provider MODULE ${sources})
target_link_libraries(modlane_provider PRIVATE modlane_openssl_static OpenSSL::Crypto)
set_target_properties(modlane_provider PROPERTIES OUTPUT_NAME modlane PREFIX "" C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ossl-modules)
target_link_options(modlane_provider PRIVATE LINKER:-z,now LINKER:-z,defs LINKER:--exclude-libs,ALL)

# OPENSSL_CONF replaces the system's file, so ours includes it.
get_filename_component(openssl_prefix ${OPENSSL_INCLUDE_DIR} DIRECTORY)
find_file(MODLANE_SYSTEM_OPENSSL_CONF openssl.cnf PATHS ${openssl_prefix}/ssl /etc/pki/tls /etc/ssl NO_DEFAULT_PATH)
set(include_system_config "")
if(MODLANE_SYSTEM_OPENSSL_CONF)
  set(include_system_config ".include \"${MODLANE_SYSTEM_OPENSSL_CONF}\"")
endif()
set(module $<TARGET_FILE:modlane_provider>)
configure_file(openssl.cnf.in for_this_build.cnf @ONLY)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/openssl.cnf INPUT ${CMAKE_CURRENT_BINARY_DIR}/for_this_build.cnf)
set(module @module@) # known only when it is installed
configure_file(openssl.cnf.in to_install.cnf.in @ONLY)
