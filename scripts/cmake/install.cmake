# `cmake --install`, the package for find_package(pendula), and the .deb that `cpack` makes.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pendula)

install(TARGETS lufac odes EXPORT pendula)
foreach(optional pendula_sparse pendula_wide)
  if(TARGET ${optional})
    install(TARGETS ${optional} EXPORT pendula)
  endif()
endforeach()
install(DIRECTORY lufac odes TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp"
        REGEX "/kernels/simd$|/simd/vector\\.hpp$|lanes(_lu)?\\.hpp$" EXCLUDE)  # only the libraries' own build needs these
install(EXPORT pendula NAMESPACE pendula:: FILE pendulaConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pendulaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/pendulaConfigVersion.cmake DESTINATION ${package_folder})
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(PENDULA_PROGRAM)
  install(TARGETS pendula)
  install(DIRECTORY homework/tools/run/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/pendula)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Pendula maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The pendula program, and the static C++20 libraries lufac and odes.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bubblewrap, octave, python3-numpy, ffmpeg, g++, cmake")
include(CPack)
