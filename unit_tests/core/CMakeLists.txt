foreach(part exec tensor reduce comm grid grid/stencil io run)
  add_subdirectory(${part})
endforeach()
