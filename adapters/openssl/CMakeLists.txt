file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(modlane_openssl SHARED ${sources})
add_library(modlane_openssl_static STATIC ${sources})
set_target_properties(modlane_openssl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN)
foreach(suffix "" _static)
  set(library modlane_openssl${suffix})
  add_library(modlane::openssl${suffix} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME modlane-openssl EXPORT_NAME openssl${suffix}
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PUBLIC modlane${suffix} PRIVATE OpenSSL::Crypto)
endforeach()
