pendula_add_library(odes)
target_link_libraries(odes PUBLIC pendula::lufac)
