# The commands run straight from the sources, so they need neither a build nor pip.
find_program(DASHI_PYTHON python3 DOC "The Python that runs the commands and the tests written in Python")
foreach(command compare plot waves)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/dashi-${command} @ONLY CONTENT [[#!/usr/bin/env python3
import sys

sys.path.insert(0, r"""@CMAKE_CURRENT_SOURCE_DIR@/src""")
from dashi.@command@.command import main

sys.exit(main())
]])
  file(CHMOD ${PROJECT_BINARY_DIR}/bin/dashi-${command}
       PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endforeach()
