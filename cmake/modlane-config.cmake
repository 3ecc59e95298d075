include(${CMAKE_CURRENT_LIST_DIR}/modlane-targets.cmake)
# Only modlane::openssl_static needs libcrypto's own files.
if(TARGET modlane::openssl)
  find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
endif()
