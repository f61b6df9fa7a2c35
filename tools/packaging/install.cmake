# What `cmake --install` and `cpack` put in place. tools/archive takes only the component `program`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gapsim)
install(TARGETS gapsim_api EXPORT gapsim)
install(DIRECTORY include/gapsim TYPE INCLUDE)
install(EXPORT gapsim NAMESPACE gapsim:: FILE gapsimConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gapsimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/gapsimConfigVersion.cmake DESTINATION ${package_folder})

add_custom_command(OUTPUT gapsim.1 DEPENDS gapsim ${CMAKE_CURRENT_LIST_DIR}/man_page.py
                   COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/man_page.py $<TARGET_FILE:gapsim> gapsim.1)
add_custom_target(gapsim_man_page ALL DEPENDS gapsim.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS gapsim)
install(DIRECTORY docs scenarios TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
install(FILES ${PROJECT_BINARY_DIR}/gapsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/completion.bash RENAME gapsim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gapsim project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)
