# Links one object library twice: <name> against the CUDA runtime and, when the simulator is being
# built, <name>_sim against that.
function(gpuferry_link_programs name objects)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${objects} gpuferry::gpuferry)
  if(TARGET gpuferry_sim)
    add_executable(${name}_sim)
    target_link_libraries(${name}_sim PRIVATE ${objects} gpuferry_sim)
  endif()
endfunction()
