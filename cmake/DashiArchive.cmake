# `cpack` packs what `cmake --install` installs. The name tells apart the builds that one cluster may hold.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    dashi-${PROJECT_VERSION}-${dashi_backend_lower}-${DASHI_PRECISION}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
