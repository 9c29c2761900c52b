foreach(part exec tensor reduce comm grid grid/stencil refine solve io run)
  add_subdirectory(${part})
endforeach()
