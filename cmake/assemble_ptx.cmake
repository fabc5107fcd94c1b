# Assembles the PTX embedded in HEADER with PTXAS, as the driver will when it loads the kernels.
file(READ ${HEADER} text)
if(NOT text MATCHES "R\"ptx\\((.*\\.entry.*)\\)ptx\"")
  message(FATAL_ERROR "${HEADER} holds no kernel")
endif()
file(WRITE ${NAME}.ptx "${CMAKE_MATCH_1}")

# Turing and Hopper, which the toolkits of CUDA 12 and 13 both know.
foreach(architecture sm_75 sm_90)
  execute_process(
    COMMAND ${PTXAS} --gpu-name=${architecture} --warning-as-error -o ${NAME}.cubin ${NAME}.ptx
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
