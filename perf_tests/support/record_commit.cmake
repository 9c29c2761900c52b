# cmake -Dcheckout=DIR -Doutput=FILE -P record_commit.cmake. FILE is touched only when its text changes.
# --git-dir keeps a source archive from taking the commit of a repository that it was unpacked in.
execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
                WORKING_DIRECTORY ${checkout} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[namespace dashi::perf {
const char* source_commit() { return "@commit@"; }
}  // namespace dashi::perf
]])
