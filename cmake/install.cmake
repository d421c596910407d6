# Headers, libraries, the licence, and the files by which CMake and pkg-config find them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tinseal)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS ${libraries} EXPORT tinseal INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tinseal NAMESPACE tinseal:: FILE tinseal-config.cmake DESTINATION ${package})
write_basic_package_version_file(tinseal-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tinseal-config-version.cmake DESTINATION ${package})

# Paths are relative to the file, so that `cmake --install --prefix` can put it anywhere.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tinseal.pc.in tinseal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tinseal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
