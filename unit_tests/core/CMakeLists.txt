foreach(part exec tensor reduce comm grid grid/stencil refine io run)
  add_subdirectory(${part})
endforeach()
